"""The window for triangle files. Only `window` needs Tk."""
