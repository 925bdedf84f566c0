"""Whole games with nobody at the table, to learn whether a scenario is fair."""
