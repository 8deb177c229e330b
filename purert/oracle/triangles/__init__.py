"""Judging z-buffer pictures."""
