"""How one pixel comes about, as plain data and in words. The fields' names are the JSON's keys."""
