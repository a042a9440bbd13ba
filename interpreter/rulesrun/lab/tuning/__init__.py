"""Searches a game's numbers for the smallest change that meets its goals."""
