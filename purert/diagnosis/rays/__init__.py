"""Judging ray-traced pictures."""
