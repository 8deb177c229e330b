"""Results as text, JSON, CSV, XML, pictures and pages. Nothing here decides anything."""
