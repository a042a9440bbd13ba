"""The lines at the left margin that speak to the players, and change nothing in the game."""

from __future__ import annotations

from typing import Literal

from rulesrun.syntax.nodes.declarations import Declaration, Named
from rulesrun.syntax.nodes.steps import AsBefore, EarlierLines, Prose, Unread
from rulesrun.syntax.tree import Keywords, Name, Opener, Value


class Teaching(Declaration):
    """A later file's takes the place of an earlier one's, even without `change`."""


class Topic(Teaching):
    topic: Keywords[Literal["summary", "goal"]]
    prose: Prose

    @property
    def word(self) -> str:
        return self.topic.words


class HowToPlay(Teaching, Opener[Prose | AsBefore | EarlierLines | Unread]):
    called = "how to play"
    has_colon_form = False
    contexts = ("_IN_PROSE",)


class Note(Teaching):
    kind_of_thing: str | None
    name: Name
    prose: Prose

    @property
    def word(self) -> str:
        return f"note on {self.kind_of_thing or ''}".strip().lower()

    @property
    def own_name(self) -> Name:
        return self.name


class Show(Teaching, Named):
    value: Value | None
