"""Puts what the engine reports as numbers into words."""
