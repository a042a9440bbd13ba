"""Retells a piece of the rules as a rulebook would put it.

A wording is a function whose parameters are named for the fields of a node. A node that has no
wording, or says something that its wording has no parameter for, is retold in the designer's own
words with each of its parts reworded. So a new form of the language can't be left out.
"""

from __future__ import annotations

import contextlib
import dataclasses
import inspect
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from rulesrun.api.game import Game
from rulesrun.ir.types import ITEM_OF, Type
from rulesrun.rulebook.names import Names, looks_plural
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Span
from rulesrun.syntax.tree import Keywords, Name, Node, Number, Text, Value, walk
from rulesrun.syntax.words import SKIPPED, split_words
from rulesrun.wording.plain import TO_A_PLAYER, spaced

_Function = TypeVar("_Function", bound=Callable[..., Any])
_WORDINGS: dict[type[Node], tuple[Callable[..., Any], frozenset[str]]] = {}
_SUMS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
# These change nothing in play.
_ASIDES = frozenset({"span", "edit", "prompt", "as_keyword"})


def words_for(*kinds: type[Node]) -> Callable[[_Function], _Function]:
    """The function takes the Teller, then fields by name, and `node` if it wants the whole."""

    def register(function: _Function) -> _Function:
        wanted = frozenset(list(inspect.signature(function).parameters)[1:])
        _WORDINGS.update(dict.fromkeys(kinds, (function, wanted)))
        return function

    return register


def fields_of(node: Node) -> dict[str, Any]:
    every = dataclasses.fields(node)
    return {each.name: getattr(node, each.name) for each in every if each.name not in _ASIDES}


class Teller:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.names = Names(game.rules)
        declared = walk(tuple(game.merged.declarations.values()))
        self.has_elimination = any(isinstance(node, nodes.Eliminate) for node in declared)
        # The type of the item in each selection that is open, the innermost last.
        self.items: list[Type | None] = []
        # The declarations that have been spoken of, and so have to be explained.
        self.mentioned: list[Span] = []

    def worded(self, node: Node) -> Any:
        """What its wording gives, or None if it has none that covers all that it says."""
        function, wanted = _WORDINGS.get(type(node), (None, frozenset()))
        fields = fields_of(node)
        said = {name for name, part in fields.items() if part}
        if function is None or not said <= wanted <= {*fields, "node"}:
            return None
        return function(self, **{name: fields.get(name, node) for name in wanted})

    def say(self, node: Node) -> str:
        if (number := self.number(node)) is not None:
            return str(number)
        found = self.worded(node)
        return self.as_written(node) if found is None else str(found)

    def cards(self, node: Node) -> str:
        """A zone stands for what is in it."""
        places = self._places(node)
        if not places:
            return self.say(node)
        *most, last = map(self.say, places)
        return f"the cards in {', '.join(most)}{' and ' * bool(most)}{last}"

    def _places(self, node: Node) -> list[Node]:
        if isinstance(node, nodes.Arithmetic) and node.sign == "+":
            left, right = self._places(node.left), self._places(node.right)
            return left + right if left and right else []
        return [node] * self.names.is_zone(node)

    def is_plural(self, node: Node) -> bool:
        if isinstance(node, nodes.Me):
            return True
        if isinstance(node, Name | nodes.Property):
            name = node if isinstance(node, Name) else node.name
            return name.key == "everyone" or looks_plural(self.names.noun(name))
        return self.names.type(node) in ITEM_OF and not isinstance(node, nodes.Or)

    @contextlib.contextmanager
    def among(self, items: Node | None) -> Iterator[None]:
        self.items.append(self.names.item_type(items))
        try:
            yield
        finally:
            self.items.pop()

    def as_written(self, node: Node) -> str:
        """Its own line, without the block under it."""
        span, start = node.span, (node.span.line, node.span.column)
        parts = [*_parts(tuple(fields_of(node).values()))]
        lines = [part for part in parts if isinstance(part, nodes.Step)]
        inline = [(p.span.line, p.span.column) for p in lines if p.span.source == span.source]
        end = min([(span.end_line, span.end_column), *(at for at in inline if at > start)])
        parts = [p for p in parts if isinstance(p, Value) and p.span.source == span.source]
        # A part that starts where its whole does may also end after it: `x has a card where ...`.
        starts = {(p.span.line, p.span.column): p for p in reversed(parts)}
        told: list[str] = []
        for number in range(span.line, end[0] + 1):
            for word in split_words(span.source.line(number), span.source, number):
                if not start <= (number, word.column) < end or word.kind == "comment":
                    continue
                if part := starts.get((number, word.column)):
                    words = self._part(part, told[-1] if told else "")
                    has_own_article = not isinstance(part, Name) or words.startswith(("th", "your"))
                    told = told[: -1 if has_own_article and told[-1:] == [SKIPPED] else None]
                    told.append(words)
                    start = part.span.end_line, part.span.end_column
                elif word.kind == "quoted":
                    told.append(word.text)
                else:
                    told.append(TO_A_PLAYER.get(word.text.lower(), spaced(word.text)))
        return re.sub(r"(?<=\() | (?=[,:)]|'s\b)", "", " ".join(told)).rstrip(":")

    def _part(self, part: Node, word_before: str) -> str:
        """A bare name keeps the words that the designer put before it."""
        if isinstance(part, Name) and self.names.kind(part) != "option":
            self.mention(part)
            is_led = word_before in (SKIPPED, "a", "an", "your", "its", "'s", "each", "every")
            if is_led or self.names.kind(part) in ("", "column"):
                return self.names.noun(part)
        return self.say(part)

    def mention(self, node: Node) -> None:
        if span := getattr(self.names.thing(node), "span", None):
            self.mentioned.append(span)

    def quoted(self, text: Text) -> str:
        return (
            "\u201c" + re.sub(r"\{([^{}]*)\}", lambda m: f"[{spaced(m[1])}]", text.value) + "\u201d"
        )

    def number(self, node: Node | None) -> int | None:
        """If it is fixed, by digits and options."""
        if isinstance(node, nodes.Group):
            return self.number(node.inner)
        if isinstance(node, nodes.Arithmetic) and node.sign in _SUMS:
            left, right = self.number(node.left), self.number(node.right)
            return None if left is None or right is None else int(_SUMS[node.sign](left, right))
        if isinstance(node, Number):
            return node.value
        shown = getattr(self.names.thing(node), "shown", None) if isinstance(node, Name) else None
        return shown if type(shown) is int else None


def _parts(value: object) -> Iterator[Node]:
    """The nearest values and lines inside, looking through other nodes."""
    if isinstance(value, Value | nodes.Step):
        yield value
    elif isinstance(value, Node) and not isinstance(value, Keywords):
        yield from _parts(value.contents())
    elif isinstance(value, tuple):
        for item in value:
            yield from _parts(item)
