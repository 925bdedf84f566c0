"""Many games through the real process, while it is killed or suspended and Discord misbehaves."""
