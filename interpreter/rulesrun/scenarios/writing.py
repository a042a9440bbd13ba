"""Writes a game's moves as a test."""

from __future__ import annotations


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
