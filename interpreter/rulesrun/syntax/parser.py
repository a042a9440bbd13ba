"""Parses a file: each line by the grammar, then the lines into blocks."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Literal, overload

from attrs import field, frozen

from rulesrun.syntax import limits, nodes
from rulesrun.syntax.builder import Builder
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Source, Span, mistake
from rulesrun.syntax.explain import explain
from rulesrun.syntax.grammar import Stuck, accepted, parse_words
from rulesrun.syntax.lines import Line, read_lines
from rulesrun.syntax.phrases import Phrasebook, check_wording, steps_in
from rulesrun.syntax.recognising import habit_at
from rulesrun.syntax.tree import Node, Opener, Value
from rulesrun.syntax.words import SKIPPED, Word, check_words, fold, split_words

_TOP = ("_AT_TOP",)
# The phrases that an `extends` or `use` line brings in.
Linked = Callable[[nodes.Link], Iterable[nodes.Phrase]]


@frozen
class File:
    source: Source
    declarations: tuple[nodes.Declaration, ...]
    mistakes: tuple[Diagnostic, ...] = ()
    # Words on lines that could not be read. They may have declared something, so later stages
    # keep quiet about them.
    unread_words: frozenset[str] = field(factory=frozenset)
    # Its own, and those of the files that it brings in.
    phrases: tuple[nodes.Phrase, ...] = ()


def parse(source: Source, linked: Linked = lambda link: ()) -> File:
    return _FileParser(source).parse(linked)


def holder_word(keywords: list[str]) -> str | None:
    """The word that opens a line which holds rules and standing effects, as well as steps."""
    opening = keywords[keywords[:1] == ["change"] :][:1]
    return next((word for word in opening if word in ("card", "every", "while")), None)


def parse_card_lines(
    lines: list[Line], source: Source, phrases: Iterable[nodes.Phrase]
) -> tuple[tuple[Node, ...], list[Diagnostic]]:
    """The lines of a card's block that stand in a table's cell, and the mistakes in them."""
    parser = _FileParser(source, Phrasebook(phrases))
    return parser.block(lines, nodes.CardRules.contexts), parser.mistakes


@overload
def parse_fragment(text: str, span: Span, context: Literal["_IN_TEXT"]) -> Value: ...
@overload
def parse_fragment(text: str, span: Span, context: Literal["_IN_NEEDS"]) -> nodes.Term: ...
@overload
def parse_fragment(text: str, span: Span, context: Literal["_IN_WORTH"]) -> nodes.Worth: ...
@overload
def parse_fragment(text: str, span: Span, context: str) -> Node: ...
def parse_fragment(text: str, span: Span, context: str) -> Any:
    """Parses part of a cell or of a text, which starts at `span`."""
    words = split_words(text, span.source, span.line, span.column)
    if words and words[-1].kind == "comment":
        hint = "Take out the `#`, or put the comment on a line of its own."
        raise mistake("A comment can't stand inside a cell or between braces.", span, hint)
    return _parse_line(words, span, (context,))


def _parse_line(
    all_words: list[Word],
    span: Span,
    contexts: tuple[str, ...],
    said: dict[Word, nodes.Said] | None = None,
) -> Any:
    source = span.source
    check_words(all_words, source)
    words = [word for word in all_words if word.keyword != SKIPPED]
    if not words:
        raise mistake("Something is missing here.", span, "Finish it, or take it out.")
    failures = []
    for context in contexts:
        try:
            tree, as_names = parse_words(words, context)
        except Stuck as stuck:
            failures.append(stuck)
            continue
        late = {index: _explainer(why, words, source) for index, why in as_names.items()}
        return Builder(words, source, late, said or {}).build(tree.children[0])
    raise RulesError(explain(max(failures, key=lambda stuck: stuck.index), words, source))


def _explainer(stuck: Stuck, words: list[Word], source: Source) -> Callable[[], Diagnostic]:
    return lambda: explain(stuck, words, source)


class _FileParser:
    def __init__(self, source: Source, book: Phrasebook | None = None) -> None:
        self._source = source
        self.mistakes: list[Diagnostic] = []
        self._unread: set[str] = set()
        self._book = book or Phrasebook()

    def parse(self, linked: Linked) -> File:
        lines = read_lines(self._source, self.mistakes)
        self._book = Phrasebook(phrase for line in lines for phrase in self._phrases(line, linked))
        declarations = tuple(filter(None, (self._line(line, _TOP) for line in lines)))
        mistakes, unread = tuple(self.mistakes), frozenset(self._unread)
        return File(self._source, declarations, mistakes, unread, tuple(self._book.phrases))

    def _phrases(self, line: Line, linked: Linked) -> Iterable[nodes.Phrase]:
        """Those that a line declares or brings in. Its mistakes are found with all the others."""
        if {"phrase", "use", "extends"}.isdisjoint(word.keyword for word in line.words[:2]):
            return ()
        try:
            opening = line.words[next(steps_in(line.words))]
            opening = opening[:-1] if opening[-1].keyword == "." else opening
            found = _parse_line(opening, line.span(self._source), _TOP)
            if isinstance(found, nodes.Phrase):
                check_wording(found)
                return [found]
        except RulesError:
            return ()
        return linked(found) if isinstance(found, nodes.Link) else ()

    def _read(self, words: list[Word], span: Span, contexts: tuple[str, ...]) -> Any:
        """Each step that fits a phrase goes to the grammar as one word."""
        if not self._book.phrases or {"_IN_BLOCK", *_TOP}.isdisjoint(contexts):
            return _parse_line(words, span, contexts)
        check_words(words, self._source)
        words = [word for word in words if word.keyword != SKIPPED]
        steps = [step for step in steps_in(words) if step.start or contexts != _TOP]
        joined, said = list(words), {}
        for step in reversed(steps):
            if found := self._book.said(words[step], self._source, self._value):
                joined[step] = [words[step.start]._replace(kind="said")]
                said[joined[step.start]] = found
        try:
            return _parse_line(joined, span, contexts, said)
        except RulesError as error:
            if said:
                with contextlib.suppress(RulesError):
                    return _parse_line(words, span, contexts)
            raise RulesError(self._explained(error.diagnostics[0], words, steps)) from None

    def _explained(self, found: Diagnostic, words: list[Word], steps: list[slice]) -> Diagnostic:
        """A step that opens like one of the language's own is explained as that."""
        place = (found.span.line, found.span.column) if found.span else (0, 0)
        begun = [
            step for step in steps if (words[step.start].line, words[step.start].column) <= place
        ]
        step = words[begun[-1]] if begun else []
        if step and step[0].keyword not in accepted(Stuck("_IN_BLOCK", [], 0)):
            return self._book.near_miss(step, self._source, self._value) or found
        return found

    def _value(self, words: list[Word]) -> Value:
        value: Value = _parse_line(words, words[0].span(self._source), ("_IN_TEXT",))
        return value

    def _line(self, line: Line, contexts: tuple[str, ...]) -> Any:
        if len(self.mistakes) >= limits.MISTAKES_REPORTED:
            raise RulesError(*self.mistakes)
        # A colon or a full stop at the end of a line is a writer's habit, and harmless.
        words = line.words[:-1] if line.words[-1].keyword in (":", ".") else line.words
        try:
            if holder := self._holder(line, words, contexts):
                return holder
            return self._with_block(self._read(words, line.span(self._source), contexts), line, 0)
        except RulesError as error:
            self.mistakes += error.diagnostics
            self._note_unread(line)
            return None

    def _holder(self, line: Line, words: list[Word], contexts: tuple[str, ...]) -> Node | None:
        """A `card`, `every` or `while` line with a colon. What follows may be a step or a rule."""
        keywords = [word.keyword for word in words]
        opening = holder_word(keywords)
        can_hold = contexts == _TOP or (opening == "while" and "_IN_CARD" in contexts)
        if ":" not in keywords or not can_hold or not opening:
            return None
        colon = keywords.index(":")
        if keywords.count(":") > limits.BLOCK_DEPTH:
            span = line.span(self._source)
            raise mistake("This line holds too many blocks.", span, "Split it up.")
        rest = Line(words[colon + 1 :], line.indent, line.children, line.tables)
        head = Line(words[:colon], line.indent, [rest])
        return self._with_block(_parse_line(head.words, head.span(self._source), contexts), head, 0)

    def _note_unread(self, line: Line) -> None:
        self._unread.update(fold(word.text) for word in line.words)
        self._unread.update(fold(c.text) for rows in line.tables for row in rows for c in row)
        for child in line.children:
            self._note_unread(child)

    def _with_block(self, node: Node, line: Line, depth: int) -> Node:
        is_removal = isinstance(node, nodes.Declaration) and node.edit == "remove"
        if isinstance(node, nodes.Phrase):
            check_wording(node)
        if isinstance(node, nodes.Tabled):
            node = replace(node, tables=tuple(map(tuple, line.tables)))
        elif line.tables:
            raise mistake(
                "A table can't go under this line.",
                node.span,
                "Tables go under `cards NAME` or `combos NAME`.",
            )
        if is_removal or not isinstance(node, Opener):
            at_start = Stuck("_IN_BLOCK", [], 0)
            if line.children and (habit := habit_at(at_start, line.words, self._source)):
                raise RulesError(habit)
            if line.children:
                raise mistake(
                    "This line is indented, but the line above it holds no block.",
                    line.children[0].span(self._source),
                    f"Line it up with line {node.span.line}. To carry that line on, break it just "
                    "before a word like `and`, `or`, `where` or `is`.",
                )
            return node
        if node.body:
            if depth >= limits.BLOCK_DEPTH:
                raise mistake("This line holds too many blocks.", node.span, "Split it up.")
            return replace(node, body=(self._with_block(node.body[0], line, depth + 1),))
        if not line.children and node.needs_block:
            raise mistake(
                "Nothing is indented under this line.",
                node.span,
                "Indent the lines that belong to it, or write `do nothing` there.",
            )
        return replace(node, body=self.block(line.children, node.contexts))

    def block(self, lines: list[Line], contexts: tuple[str, ...]) -> tuple[Node, ...]:
        read: list[Node] = [
            self._line(line, contexts) or nodes.Unread(line.span(self._source)) for line in lines
        ]
        # From the end, so that each `otherwise if` already holds the branches after it.
        block: list[Node] = []
        waiting: nodes.Otherwise | None = None
        for node in reversed(read):
            if isinstance(node, nodes.Prompt) and not waiting and block:
                below = block[-1]
                if isinstance(below, nodes.Step) and not below.prompt:
                    block[-1] = replace(below, prompt=node)
                    continue
            if waiting and not isinstance(node, nodes.Unread):
                is_last_branch = isinstance(node, nodes.Otherwise) and node.test is None
                if isinstance(node, nodes.Branching) and not is_last_branch:
                    node = replace(node, otherwise=_steps_of(waiting))
                else:
                    self.mistakes.append(stray_otherwise(waiting))
            waiting = node if isinstance(node, nodes.Otherwise) else None
            if not waiting:
                block.append(node)
        if waiting:
            self.mistakes.append(stray_otherwise(waiting))
        return tuple(reversed(block))


def _steps_of(branch: nodes.Otherwise) -> tuple[nodes.Step, ...]:
    if branch.test is None:
        return branch.body
    return (nodes.If(branch.span, branch.test, body=branch.body, otherwise=branch.otherwise),)


def stray_otherwise(line: nodes.Otherwise) -> Diagnostic:
    hint = "Line it up with the `if` or `may` that it answers."
    return Diagnostic("This `otherwise` follows no `if`.", line.span, hint)


def stray_prompt(line: nodes.Prompt) -> Diagnostic:
    hint = "Put it just above a `choose`, a `may` or a line that offers actions, lined up with it."
    return Diagnostic("The line below this `prompt` asks nothing.", line.span, hint)
