"""A user's own bot, named as `module:Class`. Only a command line or Python code can name one."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
from collections.abc import Callable
from typing import Any

from rulesrun.bots.seat import Seat
from rulesrun.syntax.diagnostics import Diagnostic, UsageError, did_you_mean
from rulesrun.wording.moves import Move

_SHAPE = "A bot is a class with `__init__(self, seed)` and `choose(self, seat)`."


class BotError(UsageError):
    """A user's bot crashed, or answered with something that is not a legal move."""


class CustomBot:
    """Stands between the game and a user's code, and turns its faults into messages."""

    def __init__(self, name: str, seed: int) -> None:
        self._name = name
        maker = find_class(name)
        try:
            self._bot = maker(seed)
        except (Exception, SystemExit) as error:
            raise _crash(f"The bot `{name}` could not be made", error, _SHAPE) from error

    def choose(self, seat: Seat) -> Move:
        legal = list(seat.moves)
        try:
            answer = self._bot.choose(seat)
        except (Exception, SystemExit) as error:
            raise _crash(f"The bot `{self._name}` crashed", error) from error
        if isinstance(answer, Move) and answer in legal:
            return answer
        message = f"The bot `{self._name}` chose {answer!r}, which is not a legal move."
        raise BotError(Diagnostic(message, None, "`choose` must return one of `seat.moves`."))


def find_class(name: str) -> Callable[[int], Any]:
    """Looks in the current folder, then wherever Python does. Raises UsageError."""
    path, _, class_name = name.rpartition(":")
    module_name = path.removesuffix(".py").replace("/", ".").replace("\\", ".").lstrip(".")
    if ".." in path or os.path.isabs(path) or not module_name or not class_name.isidentifier():
        hint = "For the class Careful in mybots.py, in the current folder, write mybots:Careful."
        raise UsageError(Diagnostic(f"`{name}` does not name a bot.", None, hint))
    module = sys.modules.get(module_name) or _import(module_name)
    found = getattr(module, class_name, None)
    if found is None:
        bots = [key for key, value in vars(module).items() if _is_bot(value)]
        hint = did_you_mean(class_name, bots) or (f"It has: {', '.join(bots)}." if bots else _SHAPE)
        where = getattr(module, "__file__", None) or module_name
        raise UsageError(Diagnostic(f"There is no `{class_name}` in {where}.", None, hint))
    if not _is_bot(found):
        raise UsageError(Diagnostic(f"`{name}` is not a bot.", None, _SHAPE))
    maker: Callable[[int], Any] = found
    return maker


def _is_bot(value: object) -> bool:
    return isinstance(value, type) and callable(getattr(value, "choose", None))


def _import(module_name: str) -> Any:
    folder = os.getcwd()
    sys.path.insert(0, folder)
    importlib.invalidate_caches()
    try:
        return importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(
            f"{error.name}."
        ):
            file = module_name.replace(".", "/") + ".py"
            hint = "Run the command from the folder that holds it, or install it."
            raise UsageError(Diagnostic(f"I can't find {file} in {folder}.", None, hint)) from None
        raise _crash(f"`{module_name}` could not be imported", error) from error
    finally:
        # Left in front, a file of the user's could stand in for a library that is imported later.
        sys.path.remove(folder)
        if folder not in sys.path:
            sys.path.append(folder)


def _crash(what: str, error: BaseException, hint: str = "") -> BotError:
    frames = traceback.extract_tb(error.__traceback__)[1:]
    theirs = [f for f in frames if "importlib" not in f.filename and f.line]
    notes = tuple(f"at {f.filename}:{f.lineno}: {f.line}" for f in theirs[:5])
    return BotError(Diagnostic(f"{what}: {type(error).__name__}: {error}", None, hint, notes))
