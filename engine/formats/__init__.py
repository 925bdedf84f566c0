"""What is written out and read back by later releases: saved values and records."""
