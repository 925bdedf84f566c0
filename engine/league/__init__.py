"""The rules of a league: its pairings and its table. An entrant is known here only by a seed."""
