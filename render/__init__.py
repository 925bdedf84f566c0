"""A Scene as a picture, and as words."""
