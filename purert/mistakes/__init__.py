"""The mistakes that have names. Each is declared once, beside the code that replays it."""
