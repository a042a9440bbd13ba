"""The pieces of a sentence, kept so that it can be told to each player without giving anything
away."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Final, Literal

from attrs import frozen

from rulesrun.engine.records import EVERYONE
from rulesrun.ir.types import ABSENT

# A viewer is a seat, None for an onlooker, or EVERYTHING for a host who sees all the cards.
EVERYTHING: Final = "everything"
Viewer = int | Literal["everything"] | None


def hears(audience: int, viewer: Viewer) -> bool:
    """`audience` has a bit for each seat. Only EVERYONE includes onlookers."""
    if viewer == EVERYTHING or audience == EVERYONE:
        return True
    return isinstance(viewer, int) and bool(audience >> viewer & 1)


@frozen
class Cards:
    """Some cards, each with the audience that knew it at the time, in no telling order."""

    cards: tuple[tuple[str, int], ...]
    # Words to put before them, and what to say instead to someone who knows none of them.
    lead: str = ""
    if_unseen: str | None = None

    def names(self, viewer: Viewer) -> list[str | None]:
        seen: list[str | None] = [name for name, who in self.cards if hears(who, viewer)]
        return seen + [None] * (len(self.cards) - len(seen))

    def text(self, viewer: Viewer) -> str:
        counts = Counter(self.names(viewer))
        unseen = counts.pop(None, 0)
        if not counts and self.if_unseen is not None:
            return self.if_unseen
        parts = [f"{name} x{count}" if count > 1 else str(name) for name, count in counts.items()]
        if unseen:
            noun = "other card" if parts else "card"
            parts.append(
                f"{unseen} {noun}s" if unseen > 1 else "another card" if parts else "a card"
            )
        return self.lead + (listing(parts) or "no cards")


@frozen
class Private:
    """Words for some ears only."""

    words: str
    audience: int
    otherwise: str = ""

    def text(self, viewer: Viewer) -> str:
        return self.words if hears(self.audience, viewer) else self.otherwise


@frozen
class WithAside:
    """Words to which a story adds something, for those who could see it for themselves."""

    words: str
    aside: Private

    def text(self, viewer: Viewer) -> str:
        return self.words


Part = str | Cards | Private | WithAside


def tell(parts: Iterable[Part], viewer: Viewer, with_asides: bool = False) -> str:
    told = []
    for part in parts:
        told.append(part if isinstance(part, str) else part.text(viewer))
        if with_asides and isinstance(part, WithAside):
            told.append(part.aside.text(viewer))
    return "".join(told)


def player_name(seat: int) -> str:
    return "nobody" if seat == ABSENT else f"P{seat + 1}"


def sentence(text: str) -> str:
    """With a capital, and no full stop after a name that ends in its own mark."""
    return text[:1].upper() + text[1 : -1 if text.endswith(("?.", "!.")) else None]


def listing(words: list[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
