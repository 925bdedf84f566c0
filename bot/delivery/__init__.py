"""Takes posts from the outbox to Discord: each once, and in order."""
