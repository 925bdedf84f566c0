"""Reads scenarios and armies, and holds the bundled ones."""
