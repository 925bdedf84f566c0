"""The table as a camera sees it: terrain, models, marks and labels."""
