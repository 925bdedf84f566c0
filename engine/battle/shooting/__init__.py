"""Shooting: targets, lines of fire, templates and the rolls to hit."""
