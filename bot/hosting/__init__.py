"""What the host runs: the bot's process, and the tools that work on its database."""
