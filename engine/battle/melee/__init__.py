"""Charges, the fights that they start, and routs."""
