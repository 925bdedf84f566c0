"""What surrounds the table in a picture: the status, caption, dice and list of units."""
