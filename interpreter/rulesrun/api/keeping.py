"""Keeps a game saved as it goes, without ever writing over another.

A game that gives up its file, `NAME.json`, is kept beside it as `NAME.previous.json`, then
`NAME.previous-2.json`, and so on. Those are its earlier games. None is ever deleted.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from attrs import frozen

from rulesrun.api import notes, saved
from rulesrun.api.saved import Data
from rulesrun.syntax.diagnostics import UsageError
from rulesrun.syntax.paths import FilePath, names_in
from rulesrun.writing import patiently, write_file


class SaveFile:
    """Where one game is saved. Its methods raise UsageError if the disk fails them."""

    def __init__(self, path: FilePath, is_private: bool = False) -> None:
        self.path = Path(path)
        self._is_private = is_private
        # What the file may hold and still be written over.
        self._spare = b""

    def adopt(self) -> None:
        """The game now in the file is the one being played."""
        with saved.saving_in(self.path):
            self._spare = self._content()

    def make_room(self) -> Path | None:
        """Keeps any other game that is in the file, and says where."""
        with saved.saving_in(self.path):
            content = self._content()
            if content == self._spare:
                return None
            saved.check_destination(self.path)
            kept = self.keep_file(self.path)
        self._spare = content
        return kept

    def write(self, content: bytes) -> Path | None:
        """As `make_room`, which comes first each time, since two games may share a file."""
        kept = self.make_room()
        with saved.saving_in(self.path):
            write_file(self.path, content, self._is_private)
        self._spare = content
        return kept

    def keep_file(self, path: Path) -> Path | None:
        with saved.saving_in(self.path):
            if not path.is_file():
                return None
            status = path.stat()
            is_private = self._is_private or not status.st_mode & 0o077
            kept = self._keep(patiently(path.read_bytes), is_private)
        if kept:
            with contextlib.suppress(OSError):
                os.utime(kept, ns=(status.st_atime_ns, status.st_mtime_ns))
        return kept

    def keep(self, content: bytes) -> Path | None:
        """Adds a game to the earlier ones, unless it has no moves."""
        with saved.saving_in(self.path):
            return self._keep(content, self._is_private)

    def _keep(self, content: bytes, is_private: bool) -> Path | None:
        if not _may_have_moves(content):
            return None
        taken = earlier_files(self.path)
        for path in taken.values():
            with contextlib.suppress(OSError):
                if path.stat().st_size == len(content) and path.read_bytes() == content:
                    return path
        path = _reserve(self.path, max(taken, default=0) + 1, 0o600 if is_private else 0o666)
        try:
            write_file(path, content)
        except OSError:
            path.unlink()
            raise
        return path

    def _content(self) -> bytes:
        if not self.path.is_file():
            saved.check_destination(self.path)
            return b""
        with patiently(lambda: self.path.open("rb")) as file:
            return file.read(saved.MOST_BYTES + 1)


@frozen
class EarlierGame:
    number: int
    played: datetime
    data: Data

    @property
    def summary(self) -> str:
        counts = {"player": self.data["players"], "move": len(_moves(self.data))}
        if isinstance(written := self.data["extra"].get(notes.KEY), list):
            counts["note"] = len(written)
        parts = [f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items()]
        return f"{self.data.get('title')}, {', '.join(parts)}, seed {self.data['seed']}"

    @property
    def when(self) -> str:
        return f"{self.played:%Y-%m-%d %H:%M}"

    def to_dict(self) -> Data:
        return {"number": self.number, "when": self.when, "summary": self.summary}


def earlier_files(path: Path) -> dict[int, Path]:
    pattern = re.compile(re.escape(path.stem) + r"\.previous(?:-([0-9]{1,9}))?\.json")
    found = filter(None, map(pattern.fullmatch, names_in(str(path.parent))))
    return {int(name[1] or 1): path.with_name(name[0]) for name in found}


def earlier_games(path: Path) -> list[EarlierGame]:
    """The latest first. One that was resumed is left out, while the game it became goes on."""
    later = [data for _, data in _readable({0: path})]
    games = []
    files = earlier_files(path)
    for number, data in _readable(dict(sorted(files.items(), reverse=True))):
        if not any(_continues(other, data) for other in later):
            played = datetime.fromtimestamp(files[number].stat().st_mtime)
            games.append(EarlierGame(number, played, data))
            later.append(data)
    return games


def _readable(files: dict[int, Path]) -> Iterator[tuple[int, Data]]:
    for number, path in files.items():
        with contextlib.suppress(UsageError):
            yield number, saved.read(path)


def _continues(later: Data, earlier: Data) -> bool:
    return (
        all(later[key] == earlier[key] for key in ("seed", "players", "options"))
        and later["rules"]["files"] == earlier["rules"]["files"]
        and _moves(later)[: len(_moves(earlier))] == _moves(earlier)
    )


def _moves(data: Data) -> list[object]:
    return [*data["moves"], *data["held"]]


def _may_have_moves(content: bytes) -> bool:
    """A damaged game may yet be mended."""
    try:
        data = json.loads(content)
        return bool(_moves(data) or notes.KEY in data["extra"])
    except (KeyError, RecursionError, TypeError, ValueError):
        return bool(content)


def _reserve(beside: Path, first: int, mode: int) -> Path:
    """An empty file with the next free number, which no other process can then take."""
    for number in itertools.count(first):
        path = beside.with_suffix(f".previous-{number}.json" if number > 1 else ".previous.json")
        with contextlib.suppress(FileExistsError):
            path.touch(mode, exist_ok=False)
            return path
    raise AssertionError
