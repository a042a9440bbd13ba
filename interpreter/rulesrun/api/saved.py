"""Saved games: the rules, the settings and the moves, as versioned JSON.

Opening one plays the moves again from the seed. The rules come from the file alone, and the names
of its seats are only text, so it can neither read another file nor import Python.
docs/saved-games.md describes the format.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from rulesrun.api.game import Game, from_sources
from rulesrun.api.match import Match, Played
from rulesrun.api.state import IllegalMove
from rulesrun.check.sources import Sources, bundled_folder
from rulesrun.syntax import editions, limits
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, UsageError
from rulesrun.syntax.paths import FilePath
from rulesrun.writing import patiently, write_file

FORMAT = "rulesrun saved game"
VERSION = 2
# The seat of a person. Any other seat is a bot's.
PERSON = "you"
MOST_BYTES = 64_000_000

Data = dict[str, Any]


@frozen
class SavedGame:
    match: Match
    seats: list[str]
    # Each front end keeps its own data under its own name.
    extra: Data
    # The mistake in the rules that the last move ran into, if it did.
    fault: RulesError | None = None


def to_data(
    match: Match, seats: Sequence[str] | None = None, extra: Mapping[str, Any] | None = None
) -> Data:
    """The match as JSON data. Without `seats`, a person sits in each."""
    game = match.game
    seats = [PERSON] * game.players if seats is None else list(seats)
    if len(seats) != game.players:
        raise ValueError(f"this game has {game.players} seats, not {len(seats)}")
    data = {
        "format": FORMAT,
        "version": VERSION,
        "title": game.title,
        "players": game.players,
        "options": {name: value for name, value in game.options.items() if value is not None},
        "seed": match.seed,
        "seats": seats,
        "moves": [list(played) for played in match.moves],
        "held": [list(played) for played in match.held],
        "extra": json.loads(json.dumps(dict(extra or {}))),
        "rules": _stored_rules(game.sources),
    }
    # The checksum comes early, so that deleting its line leaves valid JSON.
    return {"format": FORMAT, "version": VERSION, "checksum": _checksum(data)} | data


def from_data(data: object, name: str = "This saved game") -> SavedGame:
    """Raises UsageError, which calls the data `name`, unless it is a sound saved game."""
    return _opened(_checked(data, name), name)


def _checked(data: object, name: str) -> Data:
    from rulesrun.api.saved_shape import first_unsound_field

    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise _not_a_saved_game(name)
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise _damaged(name, "its `version` is not a whole number above 0")
    if version > VERSION:
        raise _refusal(
            f"{name} comes from a newer rulesrun: it is in format {version}, "
            f"and this one reads up to {VERSION}.",
            "Upgrade rulesrun.",
        )
    if key := first_unsound_field(data):
        raise _damaged(name, f"its `{key}` is {'malformed' if key in data else 'missing'}")
    if "checksum" in data and data["checksum"] != _checksum(data):
        raise _refusal(
            f"{name} was edited or damaged after it was saved.",
            "Use another copy. If you changed it on purpose, delete its `checksum` line.",
        )
    if len(data["seats"]) != data["players"]:
        raise _damaged(name, "its `seats` don't match its number of `players`")
    return data


def _opened(data: Data, name: str) -> SavedGame:
    match = Match(_stored_game(data, name), data["seed"])
    fault = _replay(match, [(seat, label) for seat, label in data["moves"] + data["held"]], name)
    return SavedGame(match, list(data["seats"]), dict(data["extra"]), fault)


def save(
    path: FilePath,
    match: Match,
    seats: Sequence[str] | None = None,
    extra: Mapping[str, Any] | None = None,
) -> None:
    """Replaces the file in one step, so a crash leaves the old game or the new one.

    Raises UsageError if it can't be written, or holds something other than a saved game.
    """
    content = to_bytes(match, seats, extra)
    with saving_in(path):
        check_destination(path)
        write_file(path, content)


def to_bytes(
    match: Match, seats: Sequence[str] | None = None, extra: Mapping[str, Any] | None = None
) -> bytes:
    """A line for each field."""
    data = to_data(match, seats, extra)
    lines = (f'  "{key}": {json.dumps(data[key], ensure_ascii=False)}' for key in data)
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode("utf-8", "backslashreplace")


@contextlib.contextmanager
def saving_in(path: FilePath) -> Iterator[None]:
    """Turns a failure of the disk into a UsageError."""
    try:
        yield
    except OSError as error:
        message = f"I can't save the game in `{os.fspath(path)}`: {error.strerror}."
        raise _refusal(message, "Choose another place.") from None


def load(path: FilePath) -> SavedGame:
    """Raises UsageError for a file that is missing, damaged or from a newer rulesrun."""
    return _opened(read(path), f"`{os.fspath(path)}`")


def read(path: FilePath) -> Data:
    """As `load`, but quick: it gives the data, and plays no move."""
    name = f"`{os.fspath(path)}`"
    if not os.path.isfile(path):
        raise _refusal(f"I can't find the saved game {name}.", "Make one with `--save FILE`.")
    try:
        with patiently(lambda: open(path, "rb")) as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise _refusal(f"I can't read {name}: {error.strerror}.") from None
    if len(content) > MOST_BYTES:
        raise _refusal(f"{name} is larger than {MOST_BYTES:,} bytes, so it is not a saved game.")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        if content.strip() and not is_saved_game(path):
            raise _not_a_saved_game(name) from None
        line = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise _damaged(name, f"it is cut short or garbled{line}") from None
    return _checked(data, name)


def is_saved_game(path: FilePath) -> bool:
    """Whether the file looks like a saved game, sound or not."""
    if not os.path.isfile(path):
        return False
    try:
        with patiently(lambda: open(path, "rb")) as file:
            start = file.read(4096)
    except OSError:
        return False
    return start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and FORMAT.encode() in start


def check_destination(path: FilePath) -> None:
    """Raises UsageError if saving here would destroy anything but an earlier saved game."""
    is_blank = os.path.isfile(path) and os.path.getsize(path) == 0
    if os.path.exists(path) and not is_blank and not is_saved_game(path):
        raise _refusal(
            f"`{os.fspath(path)}` already exists and is not a saved game, so I won't replace it.",
            "Choose another name, like game.json.",
        )


def _stored_rules(sources: Sources) -> Data:
    """Files go by short names, which read the same on any system and give away no home folder."""
    home = Path(sources.main).parent
    names: dict[str, str] = {}
    for key in dict.fromkeys([sources.main, *sources.texts]):
        path = Path(key)
        if path.is_relative_to(home) and path.is_absolute() == home.is_absolute():
            name = path.relative_to(home).as_posix()
        elif path.is_relative_to(bundled_folder()):
            name = f"bundled/{path.relative_to(bundled_folder()).as_posix()}"
        else:
            name = f"other/{path.name}"
        while name in names.values():
            name = f"other/{name}"
        names[key] = name
    return {
        "main": names[sources.main],
        "edition": sources.edition,
        "links": {
            names[asker]: {wanted: names[path] for wanted, path in links.items()}
            for asker, links in sources.links.items()
            if asker in names
        },
        "files": {name: sources.texts[path] for path, name in names.items()},
    }


def _stored_game(data: Data, name: str) -> Game:
    rules = data["rules"]
    links = {asker: dict(found) for asker, found in rules["links"].items()}
    edition = editions.FIRST if data["version"] == 1 else rules.get("edition")
    if type(edition) is not int or not editions.FIRST <= edition <= editions.LATEST:
        raise _damaged(name, "its `rules` have no `edition` that I know")
    sources = Sources(rules["main"], dict(rules["files"]), links, sealed=True, edition=edition)
    try:
        return from_sources(sources, data["players"], data["options"])
    except RulesError as error:
        summary = Diagnostic(f"{name} is damaged: the rules or settings in it don't load.")
        raise UsageError(summary, *error.diagnostics) from None


def _replay(match: Match, moves: list[Played], name: str) -> RulesError | None:
    if len(moves) > 2 * limits.DECISIONS:
        raise _damaged(name, "it has more moves than a game can")
    for number, (seat, label) in enumerate(moves, 1):
        try:
            if not 0 <= seat < match.game.players:
                raise IllegalMove
            match.play(seat, label)
        except IllegalMove:
            problem = f"move {number}, `{label[:60]}` by P{seat + 1}, is not legal at that point"
            raise _damaged(name, problem) from None
        except RulesError as fault:
            # Any further moves were held for later seats, and never came to be played.
            match.held += moves[number:]
            return fault
    return None


def _checksum(data: Data) -> str:
    content = {key: value for key, value in data.items() if key != "checksum"}
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode("ascii")).hexdigest()


def _refusal(message: str, hint: str = "") -> UsageError:
    return UsageError(Diagnostic(message, None, hint))


def _damaged(name: str, problem: str) -> UsageError:
    return _refusal(f"{name} is damaged: {problem}.", "Use another copy, or start a new game.")


def _not_a_saved_game(name: str) -> UsageError:
    hint = "Saved games are made by `rulesrun GAME --save FILE`."
    return _refusal(f"{name} is not a saved game.", hint)
