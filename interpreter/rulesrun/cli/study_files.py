"""The files that `--csv` and `--report` write, and those that they must not."""

from __future__ import annotations

import codecs
import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from typing import TextIO, cast

from rulesrun.api import saved
from rulesrun.check.sources import RULES
from rulesrun.cli import common
from rulesrun.lab.study import Version
from rulesrun.syntax.diagnostics import UsageError
from rulesrun.syntax.paths import is_same_file
from rulesrun.writing import replacing

# How an earlier output begins, even after a spreadsheet program has saved it again.
_OWN_CSV = re.compile(rb"\W*game\W+seed\W+status\W")
_OWN_PAGE = re.compile(rb"\W*(!doctype )?html", re.IGNORECASE)


def check_outputs(versions: Sequence[Version], csv: str | None, report: str | None) -> None:
    """Before any game is played, so that a long run is not lost to a slip in a file's name."""
    inputs = [path for version in versions for path in version.game.sources.texts]
    if csv and report and is_same_file(csv, report):
        raise common.bad_call("`--csv` and `--report` name the same file.")
    hint = "Give the output a name of its own, like report.html or games.csv."
    for path, own_start in ((csv, _OWN_CSV), (report, _OWN_PAGE)):
        if path is None:
            continue
        if path.lower().endswith(RULES) or any(is_same_file(path, other) for other in inputs):
            raise common.bad_call(f"I won't write over `{path}`, which is for rules.", hint)
        check_folder(path)
        if _holds_other_work(path, own_start):
            message = f"I won't write over `{path}`: it may be a card list, or other work of yours."
            raise common.bad_call(message, hint)


def check_folder(path: str) -> None:
    folder = os.path.dirname(path) or "."
    if not path or os.path.isdir(path):
        raise _unwritable(path, "it is not a file's name")
    if not os.path.isdir(folder):
        raise _unwritable(path, f"there is no folder `{folder}`")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise _unwritable(path, "permission denied")


@contextlib.contextmanager
def writing(path: str, encoding: str) -> Iterator[TextIO]:
    with _blaming(path), replacing(path) as file:
        yield cast(TextIO, codecs.getwriter(encoding)(file, "replace"))


def _holds_other_work(path: str, own_start: re.Pattern[bytes]) -> bool:
    """Any two lines could be a list of cards, for a game that this command knows nothing of."""
    if not os.path.isfile(path):
        return False
    with _blaming(path), open(path, "rb") as file:
        start = file.read(65_536)
    is_work = len(start.splitlines()) > 1 or b"\0" in start or saved.is_saved_game(path)
    return is_work and not own_start.match(start)


@contextlib.contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_held = isinstance(error, PermissionError)
        hint = "If it is open in another program, close it there." if is_held else ""
        raise _unwritable(path, error.strerror or str(error), hint) from None


def _unwritable(path: str, reason: str, hint: str = "") -> UsageError:
    return common.bad_call(f"I can't write `{path}`: {reason}.", hint)
