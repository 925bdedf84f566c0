"""What the process runs on: its life, locks, workers, database connections and log."""
