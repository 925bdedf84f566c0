"""The drawings themselves: figures, vehicles, ground, dice and effects, each as a sprite."""
