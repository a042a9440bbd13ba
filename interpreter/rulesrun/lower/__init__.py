"""Checked rules to a small IR, and from there to resumable Python functions."""
