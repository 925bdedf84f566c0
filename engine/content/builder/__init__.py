"""Building an army step by step: its edits, its forms, what it can take, and how it stands."""
