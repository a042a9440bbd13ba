"""Cards on paper, and as pictures."""
