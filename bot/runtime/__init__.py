"""What every part runs on: settings, the database, locks, workers and drawing."""
