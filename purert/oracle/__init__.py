"""Whether a picture is right and, if it is not, why."""
