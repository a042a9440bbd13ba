"""A designer's own phrases, and the lines that use them."""

from __future__ import annotations

from rulesrun.syntax.nodes.declarations import Thing
from rulesrun.syntax.nodes.steps import Control, Step
from rulesrun.syntax.tree import Name, NewName, Node, Opener, Several, Value


class PhraseWord(Node):
    text: str


class Blank(Node):
    name: NewName


class Phrase(Thing, Opener[Step]):
    parts: Several[PhraseWord | Blank]

    @property
    def own_name(self) -> Name:
        """`deal ... damage to ...`, so that its blanks may be called anything."""
        words = (part.text if isinstance(part, PhraseWord) else "..." for part in self.parts)
        return Name(self.parts[0].span.through(self.parts[-1].span), " ".join(words))

    @property
    def words(self) -> list[PhraseWord]:
        return [part for part in self.parts if isinstance(part, PhraseWord)]

    def names_given(self) -> list[Name]:
        return [part.name for part in self.parts if isinstance(part, Blank)]


class Said(Control):
    """A line that uses a phrase."""

    phrase: str
    words: tuple[PhraseWord, ...]
    values: tuple[Value, ...]
