"""Who may see, play and moderate where, and whether a game can reach its players."""
