"""From a path and a user's wishes down to a scene that is ready to draw."""
