"""Whether a picture is right. Nothing here guesses at a cause."""
