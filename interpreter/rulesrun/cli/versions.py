"""The versions of a game that a command sets side by side: variants, or a sweep of values."""

from __future__ import annotations

import argparse
import itertools
import math
import os
import re
from collections.abc import Callable

from attrs import evolve

from rulesrun.api.game import Game, from_sources
from rulesrun.cli import common
from rulesrun.lab.knobs import knob_named, varied
from rulesrun.lab.study import Version
from rulesrun.syntax.words import fold

_MOST_VALUES = 50


def add_sweep_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sweep",
        type=values_reader(_MOST_VALUES),
        action="append",
        metavar="OPTION=VALUES",
        help="in place of variants, try values of an option or a cell: rounds=1..3, mode=A,B, "
        "Fireball.cost=2..6 or players=2..4; give several to try every combination",
    )


def versions_of(base: Game, args: argparse.Namespace) -> list[Version]:
    return _swept(base, args) if args.sweep else _listed(base, args)


def _listed(base: Game, args: argparse.Namespace) -> list[Version]:
    files, games = [args.base, *args.variants], [base]
    for file in args.variants:
        game = common.load_game(file, args)
        # Like with like, unless the variant is not for this many.
        if game.players != base.players and base.players in game.player_counts:
            game = game.with_settings(base.players)
        games.append(game)
    labels = [os.path.basename(file).removesuffix(".rules") for file in files]
    if len(set(labels)) < len(labels):
        labels = files if len(set(files)) == len(files) else [
            f"{label} #{number}" for number, label in enumerate(labels, 1)
        ]  # fmt: skip
    return [
        Version.of(game, args.seats, label, file)
        for game, label, file in zip(games, labels, files, strict=True)
    ]


def _swept(base: Game, args: argparse.Namespace) -> list[Version]:
    """Every combination of the values. Two sweeps of one option are one longer sweep."""
    sweeps: dict[str, dict[str, str]] = {}
    for name, values in args.sweep:
        sweeps.setdefault(fold(name), {}).update({value: f"{name}={value}" for value in values})
    if (count := math.prod(map(len, sweeps.values()))) > _MOST_VALUES:
        message = f"These sweeps make {count:,} versions, and the most is {_MOST_VALUES}."
        raise common.bad_call(message, "Try fewer values, or one option at a time.")
    has_players = "players" in sweeps and "players" not in base.rules.options
    unused = [f"--set {name}={value}" for name, value in args.set if fold(name) in sweeps]
    for flag in unused + [f"--players {args.players}"] * bool(has_players and args.players):
        common.warn(f"`{flag}` is not used, since `--sweep` gives the values.")
    versions = []
    for combination in itertools.product(*sweeps.values()):
        options = dict(zip(sweeps, combination, strict=True))
        label = ", ".join(sweeps[name][value] for name, value in options.items())
        players = _players(options.pop("players")) if has_players else None
        cells = {knob_named(base, n): options.pop(n) for n in list(options) if "." in n}
        game = base.with_settings(players, options)
        if cells:
            settings = {name: value for name, value in game.options.items() if value is not None}
            game = from_sources(varied(base, cells), game.players, settings)
        version = Version.of(game, args.seats, label, args.base)
        versions.append(evolve(version, edits=tuple(k.line(v) for k, v in cells.items())))
    return versions


def _players(text: str) -> int:
    if not text.isascii() or not text.isdigit() or len(text) > 9:
        raise common.bad_call(f"`{text}` is not a number of players.")
    return int(text)


def values_reader(most: int) -> Callable[[str], tuple[str, list[str]]]:
    """For `NAME=1..3` and `NAME=A,B`."""

    def read(text: str) -> tuple[str, list[str]]:
        name, _, listed = (part.strip() for part in text.rpartition("="))
        if ends := re.fullmatch(r"(-?[0-9]{1,10})\s*\.\.\s*(-?[0-9]{1,10})", listed):
            first, last = map(int, ends.groups())
            step = 1 if first <= last else -1
            values = [str(value) for value in range(first, last + step, step)[: most + 1]]
        else:
            values = list(dict.fromkeys(value.strip() for value in listed.split(",")))
        if not name or not all(values) or not 2 <= len(values) <= most or not text.isprintable():
            raise argparse.ArgumentTypeError(
                f"write an option and 2 to {most:,} values, like rounds=1..3 or rounds=1,3, "
                f"not {text!r}"
            )
        return name, values

    return read
