"""Who sits where, and the secrets that let them in."""

from __future__ import annotations

import secrets
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import Factory, define

from rulesrun.api.game import Game
from rulesrun.api.saved import PERSON
from rulesrun.bots.registry import USUAL_BOT, check_bot
from rulesrun.syntax.diagnostics import Diagnostic, UsageError, printable

# A person who plays on the host's page, and one who joins by a link. Any other kind is a bot.
YOU, GUEST = "you", "guest"
LONGEST_NAME = 24


def new_secret() -> str:
    return secrets.token_urlsafe(16)


@define
class Chair:
    kind: str
    name: str = ""
    # Opens this seat for as long as its kind is GUEST.
    secret: str = Factory(new_secret)

    @property
    def is_bot(self) -> bool:
        return self.kind not in (YOU, GUEST)

    def public(self) -> dict[str, Any]:
        return {"name": self.name, "bot": self.kind if self.is_bot else None}


def saved_seats(chairs: Sequence[Chair]) -> list[str]:
    return [chair.kind if chair.is_bot else PERSON for chair in chairs]


def tidy_name(name: str) -> str:
    return printable(" ".join(name.split())[:LONGEST_NAME])


def gist_of(name: str) -> str:
    """The same for names that a reader would take for each other, like `P2` and `p 2.`"""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(filter(str.isalnum, plain)) or plain


def seated(
    kinds: Sequence[str],
    game: Game,
    before: Sequence[Chair] = (),
    guests: Mapping[int, Chair] = {},
) -> list[Chair]:
    """The last kind fills the seats that are left, but bots follow a last `you`. A seat whose
    kind stays the same keeps its name and its link, and so does one of the earlier `guests`."""
    players = game.players
    if not 0 < len(kinds) <= players:
        message = f"There are {len(kinds)} seats named for {players} players."
        raise UsageError(Diagnostic(message, None, "Name one for each player, or fewer."))
    for kind in set(kinds) - {YOU, GUEST}:
        check_bot(kind, game)
    filler = USUAL_BOT if kinds[-1] == YOU else kinds[-1]
    known = {(seat, chair.kind): chair for seat, chair in [*guests.items(), *enumerate(before)]}
    return [
        known.get((seat, kind)) or Chair(kind)
        for seat, kind in enumerate([*kinds, *[filler] * (players - len(kinds))])
    ]
