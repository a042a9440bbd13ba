"""Turns Lark's tree for one line into the syntax tree.

A rule of the grammar becomes the class of its name, unless it is read here as short for another.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, TypeVar

from attrs import evolve
from lark import Token, Tree

from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Diagnostic, Source, Span
from rulesrun.syntax.tree import Cell, Flag, Keywords, Name, Node, Number, Text, Value, constructs
from rulesrun.syntax.words import Word, split_words

_Reader = TypeVar("_Reader", bound=Callable[..., object])
# For each rule, what makes its node from its span and its parts.
READERS: dict[str, Callable[..., object]] = {kind.rule: kind.read for kind in constructs(Node)}
_PICKERS = frozenset({"count", "first", "top"})


class Builder:
    """The tree gives only the index of each word, so lines of one shape can share it."""

    def __init__(
        self,
        words: list[Word],
        source: Source,
        keyword_failures: dict[int, Callable[[], Diagnostic]],
        said: dict[Word, nodes.Said],
    ) -> None:
        self._said = said
        self._words = words
        self._source = source
        self._keyword_failures = keyword_failures

    def build(self, item: Tree[Token] | Token | None) -> Any:
        if item is None:
            return None
        if isinstance(item, Token) and item.type == "SAID":
            return self._said[self._words[item.start_pos or 0]]
        if isinstance(item, Token):
            text = self._words[item.start_pos or 0].text
            return int(text) if item.type == "DIGITS" else text
        rule, meta = item.data.rstrip("_"), item.meta
        first, last = self._words[meta.start_pos], self._words[meta.end_pos - 1]
        span = Span(self._source, first.line, first.column, last.line, last.end_column)
        if last in self._said:
            span = span.through(self._said[last].span)
        if rule == "name":
            failure = self._keyword_failures.get(meta.start_pos)
            return Name(span, " ".join(first.text.split()), as_keyword=failure)
        if reader := READERS.get(rule):
            return reader(span, *map(self.build, item.children))
        keywords = [str(child) for child in item.children if isinstance(child, Token)]
        if not keywords:
            raise TypeError(f"The grammar's rule `{rule}` has no class in syntax/nodes/.")
        return Keywords(span, " ".join(keywords))


def _reads(*rules: str) -> Callable[[_Reader], _Reader]:
    def register(reader: _Reader) -> _Reader:
        READERS.update(dict.fromkeys(rules, reader))
        return reader

    return register


@_reads("inline", "starting")
def _its_one_part(span: Span, part: Node) -> Node:
    return part


@_reads("names", "parameters", "menu", "items", "lots", "cells", "gains")
def _sequence(span: Span, *parts: Node) -> tuple[Node, ...]:
    return parts


@_reads("change")
def _change(span: Span, declaration: nodes.Declaration) -> nodes.Declaration:
    return replace(declaration, edit="change")


@_reads("listed_seats")
def _listed_seats(span: Span, *numbers: Any) -> nodes.Seats:
    listed = tuple(sorted(numbers[:-1], key=lambda number: number.value))
    return nodes.Seats(span, listed[0], listed[-1], numbers[-1], listed=listed)


@_reads("removal")
def _removal(span: Span, word: str, name: Name, reason: Text | None) -> nodes.Removal:
    return nodes.Removal(span, word.lower(), name, reason, edit="remove")


@_reads("remove_rule")
def _remove_rule(span: Span, rule: nodes.Rule) -> nodes.Rule:
    return replace(rule, edit="remove")


@_reads("remove_note")
def _remove_note(span: Span, kind: str | None, name: Name) -> nodes.Note:
    return nodes.Note(span, kind, name, nodes.Prose(span, ()), edit="remove")


@_reads("test")
def _test(span: Span, title: Text) -> nodes.Test:
    return nodes.Test(span, Name(title.span, title.value))


@_reads("this_card")
def _this_card(span: Span) -> Name:
    return Name(span, "this")


@_reads("card_cell")
def _card_cell(span: Span, column: Name, value: Name | Number) -> nodes.CardCell:
    text = str(value.value) if isinstance(value, Number) else value.text
    is_quoted_number = isinstance(value, Name) and text.isdigit()
    cell = Cell(value.span, value.span.text if is_quoted_number else text)
    return nodes.CardCell(span, Cell(column.span, column.text), cell)


@_reads("gained")
def _gained(span: Span, name: Name) -> nodes.Gain:
    return nodes.Gain(span, None, None, name)


@_reads("others")
def _others(span: Span, kind: Name, source: Value | None) -> Value:
    return nodes.Others(span, nodes.Within(span, kind, source) if source else kind)


@_reads("my_others")
def _my_others(span: Span, kind: Name) -> Value:
    return nodes.Others(span, _mine(span, kind))


@_reads("negative")
def _negative(span: Span, number: Number) -> Number:
    return Number(span, -number.value)


@_reads("face_down_item")
def _face_down_item(span: Span, count: Number | None, card: Name) -> nodes.Item:
    return nodes.Item(span, count, card, is_face_down=True)


@_reads("signed")
def _signed(span: Span, sign: Flag, digits: int) -> Number:
    return Number(span, -digits if sign and sign.words == "-" else digits)


@_reads("number_item")
def _number_item(span: Span, number: Number) -> nodes.Item:
    return nodes.Item(span, None, number)


@_reads("negative_item")
def _negative_item(span: Span, number: Number) -> nodes.Item:
    return nodes.Item(span, None, _negative(span, number))


@_reads("exact_size")
def _exact_size(span: Span, count: int) -> nodes.Size:
    return nodes.Size(span, count, count)


@_reads("least_size")
def _least_size(span: Span, least: int) -> nodes.Size:
    return nodes.Size(span, least, None)


@_reads("of")
def _of(span: Span, name: Name, owner: Value) -> Value:
    return nodes.Property(span, name, owner)


@_reads("possessive")
def _possessive(span: Span, owner: Value, name: Name) -> Value:
    return nodes.Property(span, name, owner)


@_reads("mine")
def _mine(span: Span, name: Name) -> Value:
    return nodes.Property(span, name, nodes.Me(evolve(span, end_column=span.column + 2)))


@_reads("its")
def _its(span: Span, name: Name) -> Value:
    return nodes.Property(span, name, nodes.It(evolve(span, end_column=span.column + 3)))


@_reads("any_other_player")
def _any_other_player(span: Span) -> Value:
    return nodes.Quantified(span, Keywords(span, "any"), Keywords(span, "other"))


@_reads("another_player")
def _another_player(span: Span, test: Value | None) -> Value:
    others = nodes.OtherPlayers(span)
    return nodes.Where(span, others, test) if test else others


@_reads("choose_another")
def _choose_another(
    span: Span, secretly: Flag, source: Value, noun: Name | None, if_any: Flag
) -> nodes.Choose:
    start = source.span
    words = split_words(start.source.line(start.line), start.source, start.line)
    word = next((w for w in words if w.keyword == "player" and w.column > start.column), None)
    noun = noun or Name(word.span(start.source) if word else start, "player")
    return nodes.Choose(span, secretly, None, noun, source, None, None, if_any)


@_reads("exact_amount", "any_one")
def _exact_amount(span: Span, count: Value | None = None) -> nodes.Amount:
    count = count or Number(span, 1)
    return nodes.Amount(span, count, count)


@_reads("bounded_amount")
def _bounded_amount(span: Span, bound: Keywords[nodes.Bound], count: Value) -> nodes.Amount:
    is_floor = bound.words in ("at least", "more than")
    if bound.words.endswith("than"):
        count = nodes.Arithmetic(count.span, count, "+" if is_floor else "-", Number(span, 1))
    return nodes.Amount(span, count, None) if is_floor else nodes.Amount(span, None, count)


@_reads("up_to_amount")
def _up_to_amount(span: Span, most: Value) -> nodes.Amount:
    return nodes.Amount(span, None, most)


@_reads("or_more")
def _or_more(span: Span, least: Value) -> nodes.Amount:
    return nodes.Amount(span, least, None)


@_reads("between_amount")
def _between_amount(span: Span, least: Value, most: Value) -> nodes.Amount:
    return nodes.Amount(span, least, most)


@_reads("any_amount")
def _any_amount(span: Span) -> nodes.Amount:
    return nodes.Amount(span, None, None)


@_reads("it_faces")
def _it_faces(span: Span, facing: nodes.Facing) -> Value:
    return nodes.IsFacing(span, nodes.It(span), None, facing)


@_reads("has_of")
def _has_of(span: Span, pile: Value, name: Name, owner: Value) -> Value:
    return nodes.Has(span, pile, None, nodes.Property(name.span.through(owner.span), name, owner))


@_reads("has_no")
def _has_no(span: Span, pile: Value, thing: Value) -> Value:
    return nodes.Has(span, pile, nodes.Amount(span, None, Number(span, 0)), thing)


@_reads("binary")
def _binary(
    span: Span, left: Value, sign: Keywords[nodes.Sign | Literal["except"]], right: Value
) -> Value:
    if sign.words == "except":
        return _attached(nodes.Except(span, left, right))
    return nodes.Arithmetic(span, left, sign.words, right)


def _selecting(kind: type[nodes.Selection]) -> Callable[..., Value]:
    return lambda span, *parts: _attached(kind.read(span, *parts))


READERS.update({kind.rule: _selecting(kind) for kind in constructs(nodes.Selection)})


def _attached(selection: nodes.Selection) -> Value:
    """Moves a selection in to the nearest list on its left."""
    span, items = selection.span, selection.items

    def inward(operand: Value) -> Value:
        start = evolve(span, line=operand.span.line, column=operand.span.column)
        return _attached(replace(selection, span=start, items=operand))

    match items:
        case nodes.Property() if _picks(items):
            return replace(items, span=span, owner=inward(items.owner))
        case nodes.Has() if isinstance(selection, nodes.Where | nodes.Whose):
            return replace(items, span=span, subject=replace(selection, items=items.subject))
        case nodes.Where() if items.naming and nodes.ends_with_has(items.test):
            return replace(items, span=span, test=inward(items.test))
        case nodes.Random(source=None) if items.noun.key == "player":
            return replace(items, span=span, source=inward(Name(items.noun.span, "players")))
        case nodes.Every() if isinstance(selection, nodes.Except):
            return selection
        case nodes.Operation(last=Value() as last):
            is_sum = isinstance(items, nodes.Arithmetic | nodes.Except) and _picks(last)
            if items.is_open_ended or is_sum:
                return replace(items.with_last(inward(last)), span=span)
    return selection


def _picks(node: Value) -> bool:
    if isinstance(node, nodes.Property):
        name, whole = node.name.span, node.span
        is_written_with_of = (name.line, name.column) == (whole.line, whole.column)
        return is_written_with_of and (node.name.key in _PICKERS or _picks(node.owner))
    return isinstance(node, nodes.Reduce)
