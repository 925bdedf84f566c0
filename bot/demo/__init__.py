"""A whole game through the real bot, on a simulated Discord."""
