"""Discord, and the process."""
