"""Reading what people type."""

from __future__ import annotations

import contextlib
import sys


def is_at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def read_line(prompt: str) -> str:
    """Raises EOFError at the end of input."""
    if sys.stdin is None:
        raise EOFError
    if is_at_terminal() and sys.stdout.isatty():
        with contextlib.suppress(ImportError):
            import readline

            # The up arrow would show one player what another typed.
            readline.set_auto_history(False)
    try:
        line = input(prompt)
    except UnicodeDecodeError:
        line = "\ufffd"
    if not is_at_terminal():
        print()
    return line.strip()
