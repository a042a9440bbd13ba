"""Whole games between bots, many at a time, and what is noted of them."""
