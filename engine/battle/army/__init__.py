"""From an army list to units: their profiles, their prices, and what an army must be."""
