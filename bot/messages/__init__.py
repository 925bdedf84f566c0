"""The words of what the bot says."""
