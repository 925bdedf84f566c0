"""Rosters from BattleScribe and New Recruit, as armies for the battle rules."""
