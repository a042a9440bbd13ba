"""Loading a game and playing it."""
