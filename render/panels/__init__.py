"""What surrounds the table in a picture: the status, the caption, the dice and the roster."""
