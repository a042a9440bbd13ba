"""A small language for card-game rules, and the interpreter that runs it."""

from rulesrun.api.checking import check_file
from rulesrun.api.game import Game, load
from rulesrun.api.state import IllegalMove, State, View
from rulesrun.runtime.events import EVERYTHING
from rulesrun.runtime.moves import Move
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, UsageError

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
