"""Many games through the real process, while it is killed and Discord misbehaves."""
