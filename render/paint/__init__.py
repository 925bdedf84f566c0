"""Paint and brushes: a fixed palette, sprites, strokes and type. Nothing here knows the game."""
