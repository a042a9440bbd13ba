"""A checked game: its things, and its typed operations, each declared once."""
