"""The rules and the saved games."""
