"""What a hit does to troops, vehicles and the blockade, whatever caused it."""
