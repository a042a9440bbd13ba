"""The state of a game, and the operations that lowered rules call."""
