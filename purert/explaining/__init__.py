"""How one pixel comes about, as plain data. `purert.reports.explanation` puts it into words."""
