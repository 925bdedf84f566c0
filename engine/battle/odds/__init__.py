"""The exact chances of an attack, worked out from the same rules that the dice follow."""
