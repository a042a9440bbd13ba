"""A small language for card-game rules, and the interpreter that runs it."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rulesrun.api.checking import check_file
    from rulesrun.api.game import Game, load
    from rulesrun.api.state import IllegalMove, State, View
    from rulesrun.syntax.diagnostics import Diagnostic, RulesError, UsageError
    from rulesrun.wording.moves import Move
    from rulesrun.wording.words import EVERYTHING

__all__ = [
    "EVERYTHING",
    "Diagnostic",
    "Game",
    "IllegalMove",
    "Move",
    "RulesError",
    "State",
    "UsageError",
    "View",
    "check_file",
    "load",
]
_HOMES = (
    "syntax.diagnostics",
    "wording.words",
    "wording.moves",
    "api.state",
    "api.game",
    "api.checking",
)


def __getattr__(name: str) -> Any:
    """The engine loads on first use: pytest imports this package in every run, for its plugin."""
    for home in _HOMES if name in __all__ else ():
        module = importlib.import_module(f"rulesrun.{home}")
        if hasattr(module, name):
            return globals().setdefault(name, getattr(module, name))
    raise AttributeError(f"module 'rulesrun' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
