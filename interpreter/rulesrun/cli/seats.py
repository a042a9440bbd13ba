"""The flags that playing and replaying share."""

from __future__ import annotations

import argparse

from rulesrun.api.saved import PERSON
from rulesrun.cli import common
from rulesrun.terminal.seated_match import usual_bot


def add_seat_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seats",
        type=seat_names,
        metavar="NAMES",
        help="who sits in each seat, like you,random,expert; several of `you` share the screen",
    )
    parser.add_argument("--save", metavar="SAVED", help="save the game here after every move")
    parser.add_argument("--show-all", action="store_true", help="show the hidden cards too")
    parser.add_argument("--full", action="store_true", help="tell every step, housekeeping too")
    parser.add_argument("--json", action="store_true", help="print the events as JSON lines")


def seat_names(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if not all(names):
        raise argparse.ArgumentTypeError(
            f"write a name for each seat, like you,smart, not {text!r}"
        )
    return [PERSON if name.lower() == PERSON else name for name in names]


def seats_for(names: list[str], players: int) -> list[str]:
    """The last name fills the seats that are left; after `you`, the usual bot does."""
    if len(names) > players:
        raise common.bad_call(
            f"`--seats` names {len(names)} seats, but there are only {players}.",
            "Give one name for each seat.",
        )
    return names + [usual_bot() if names[-1] == PERSON else names[-1]] * (players - len(names))
