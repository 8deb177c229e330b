"""From colours to bytes, and picture files in and out."""
