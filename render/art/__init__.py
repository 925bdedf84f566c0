"""The drawings themselves: figures, vehicles, ground and effects, each as a sprite."""
