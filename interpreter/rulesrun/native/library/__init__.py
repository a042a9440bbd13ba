"""What compiled code has in place of Python's built-ins. It is written in the subset, over the
instructions in raw.py, and never runs as plain Python."""
