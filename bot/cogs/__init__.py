"""Slash commands and listeners: parse, call, answer."""
