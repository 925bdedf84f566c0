"""The skirmish: squad combat with minifigs. One file a rule."""
