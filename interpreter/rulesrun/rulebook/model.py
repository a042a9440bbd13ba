"""What a rulebook is made of. Every string is plain text."""

from __future__ import annotations

from attrs import frozen

from rulesrun.wording.words import sentence


@frozen
class Step:
    """`words` have no capital or full stop yet, so that they can join a longer sentence."""

    words: str
    under: tuple[Step, ...] = ()
    # Whether more could follow it in one sentence without seeming to fall under its `if`.
    is_plain: bool = True

    @property
    def text(self) -> str:
        return sentence(self.words + (":" if self.under else "."))


@frozen
class Table:
    titles: tuple[str, ...]
    # The first cell names the row.
    rows: tuple[tuple[str, ...], ...]


@frozen
class Entry:
    """One thing that a variant may leave alone, change or remove."""

    # Tells it from the others, in this game and in its variants.
    key: str
    heading: str = ""
    # In the designer's own words.
    remark: str = ""
    lines: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    table: Table | None = None
    # It explains a word, and is set in smaller type.
    is_term: bool = False
    # In a variant's book: "new" or "changed".
    mark: str = ""

    @property
    def is_paragraph(self) -> bool:
        """Whether its steps are few and flat enough to need no numbers."""
        is_short = len(self.steps) == 1 or (1 < len(self.steps) < 5 and bool(self.heading))
        return is_short and not any(step.under for step in self.steps)


@frozen
class Section:
    title: str
    entries: tuple[Entry, ...]


@frozen
class Book:
    title: str
    players: str
    summary: str
    sections: tuple[Section, ...]
