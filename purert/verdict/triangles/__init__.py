"""The verdict on a z-buffer picture, whose framing is the program's own."""
