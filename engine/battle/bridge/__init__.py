"""The bridge's own rules: shunts, flings, lava and split units."""
