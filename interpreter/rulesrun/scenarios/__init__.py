"""Runs the tests that designers write."""
