"""What the commands share: flags, and loading a game by them."""

from __future__ import annotations

import argparse
from typing import Any

from rulesrun.api.game import Game, load
from rulesrun.syntax.decoding import note_on_guess
from rulesrun.syntax.diagnostics import Diagnostic, UsageError
from rulesrun.syntax.words import fold
from rulesrun.terminal.output import report


class StoreOnce(argparse.Action):
    """What a flag with one value does. Of several the last counts, but never silently."""

    def __call__(
        self, parser: object, args: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        given = vars(args).setdefault("given", {})
        if flag and given.get(self.dest, value) != value:
            warn(f"`{flag}` is given more than once, and only the last counts.")
        given[self.dest] = value
        setattr(args, self.dest, value)


class _AddSetting(argparse.Action):
    def __call__(
        self, parser: object, args: argparse.Namespace, setting: Any, flag: str | None = None
    ) -> None:
        name, value = setting
        if any(fold(other) == fold(name) and was != value for other, was in args.set):
            warn(f"`--set` gives `{name}` more than one value, and only the last counts.")
        args.set = [*(other for other in args.set if fold(other[0]) != fold(name)), setting]


def warn(message: str) -> None:
    report([Diagnostic(message, severity="warning")])


def add_game_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=positive, metavar="N", help="how many play")
    parser.add_argument(
        "--set",
        type=_setting,
        action=_AddSetting,
        default=[],
        metavar="OPTION=VALUE",
        help="change one of the game's options",
    )


def positive(text: str) -> int:
    if not text.isascii() or not text.isdigit() or len(text) > 12 or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"write OPTION=VALUE, like rounds=2, not {text!r}")
    return name.strip(), value.strip()


def load_game(path: str, args: argparse.Namespace, players: int | None = None) -> Game:
    game = load(path, args.players or players, dict(args.set))
    note_guessed_encodings(game, args)
    return game


def note_guessed_encodings(game: Game, args: argparse.Namespace) -> None:
    """Once for each file, though several of a command's games may share it."""
    noted = vars(args).setdefault("noted_files", set())
    report([note_on_guess(source) for source in game.merged.guessed if source.path not in noted])
    noted.update(source.path for source in game.merged.guessed)


def bad_call(message: str, hint: str = "") -> UsageError:
    """Raise this for exit status 2."""
    return UsageError(Diagnostic(message, None, hint))
