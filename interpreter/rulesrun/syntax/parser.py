"""Parses a file: each line by the grammar, then the lines into blocks."""

from __future__ import annotations

from typing import Any

from attrs import evolve

from rulesrun.syntax import limits
from rulesrun.syntax.builder import Builder
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Source, Span, mistake
from rulesrun.syntax.explain import explain
from rulesrun.syntax.grammar import Stuck, parse_words
from rulesrun.syntax.lines import Line, read_lines
from rulesrun.syntax.recognising import habit_at
from rulesrun.syntax.tree import Command, Declaration, File
from rulesrun.syntax.words import SKIPPED, Word, check_words, fold, split_words

_TOP = ("_AT_TOP",)
_BLOCK = ("_IN_BLOCK",)
_TEST = ("_TEST_FACT", "_IN_TEST", "_TEST_LIST")
_GIVEN = ("_IN_GIVEN",)

# Lines that hold a block. All but `play`, `test` and `given` may have it after a colon instead.
_NEEDS_BLOCK = frozenset(
    {
        "if",
        "otherwise",
        "repeat",
        "repeat_until",
        "repeat_forever",
        "for_each",
        "in_turn",
        "at_once",
        "turns",
        "as",
    }
    | {"together", "phase", "trigger", "instead", "play", "test"}
)
_MAY_HAVE_BLOCK = frozenset({"may", "action", "reaction", "event", "given"})
_NO_COLON_FORM = frozenset({"play", "test", "given"})


def parse(source: Source) -> File:
    return _FileParser(source).parse()


def parse_fragment(text: str, span: Span, context: str) -> Any:
    """Parses part of a cell or of a text, which starts at `span`."""
    words = split_words(text, span.source, span.line, span.column)
    return _parse_line(words, span, (context,))


def _parse_line(all_words: list[Word], span: Span, contexts: tuple[str, ...]) -> Any:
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
        return Builder(source, late).build(tree)
    raise RulesError(explain(max(failures, key=lambda stuck: stuck.index), words, source))


def _explainer(stuck: Stuck, words: list[Word], source: Source) -> Any:
    return lambda: explain(stuck, words, source)


class _FileParser:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._mistakes: list[Diagnostic] = []
        self._unread: set[str] = set()

    def parse(self) -> File:
        lines = read_lines(self._source, self._mistakes)
        declarations = tuple(filter(None, (self._line(line, _TOP) for line in lines)))
        return File(self._source, declarations, tuple(self._mistakes), frozenset(self._unread))

    def _line(self, line: Line, contexts: tuple[str, ...]) -> Any:
        if len(self._mistakes) >= limits.MISTAKES_REPORTED:
            raise RulesError(*self._mistakes)
        # A colon or a full stop at the end of a line is a writer's habit, and harmless.
        words = line.words[:-1] if line.words[-1].keyword in (":", ".") else line.words
        try:
            return self._with_block(_parse_line(words, line.span(self._source), contexts), line, 0)
        except RulesError as error:
            self._mistakes += error.diagnostics
            self._note_unread(line)
            return None

    def _note_unread(self, line: Line) -> None:
        self._unread.update(fold(word.text) for word in line.words)
        self._unread.update(fold(c.text) for rows in line.tables for row in rows for c in row)
        for child in line.children:
            self._note_unread(child)

    def _with_block(self, node: Command | Declaration, line: Line, depth: int) -> Any:
        kind = node.verb if isinstance(node, Command) else node.kind
        is_removal = isinstance(node, Declaration) and node.edit == "remove"
        if isinstance(node, Declaration) and kind in ("deck", "combos") and not is_removal:
            node = evolve(node, tables=tuple(map(tuple, line.tables)))
        elif line.tables:
            raise mistake(
                "A table can't go under this line.",
                node.span,
                "Tables go under `cards NAME` or `combos NAME`.",
            )
        if is_removal or kind not in _NEEDS_BLOCK | _MAY_HAVE_BLOCK:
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
        if kind not in _NO_COLON_FORM:
            inline = node.parts[-1]
            node = evolve(node, parts=node.parts[:-1])
            if inline and depth >= limits.BLOCK_DEPTH:
                raise mistake("This line holds too many blocks.", node.span, "Split it up.")
            if inline:
                return evolve(node, body=(self._with_block(inline, line, depth + 1),))
        if not line.children and kind in _NEEDS_BLOCK:
            raise mistake(
                "Nothing is indented under this line.",
                node.span,
                "Indent the lines that belong to it, or write `do nothing` there.",
            )
        contexts = {"test": _TEST, "given": _GIVEN}.get(kind, _BLOCK)
        return evolve(node, body=self._block(line.children, contexts))

    def _block(self, lines: list[Line], contexts: tuple[str, ...]) -> tuple[Command, ...]:
        commands = [
            self._line(line, contexts) or Command(line.span(self._source), "unread")
            for line in lines
        ]
        # From the end, so that each `otherwise if` already holds the branches after it.
        block: list[Command] = []
        waiting: Command | None = None
        for command in reversed(commands):
            if waiting and command.verb != "unread":
                condition = command.verb == "otherwise" and command.parts[0]
                if condition or command.verb in ("if", "may"):
                    is_chained = waiting.parts[0] is not None
                    rest = (evolve(waiting, verb="if"),) if is_chained else waiting.body
                    command = evolve(command, otherwise=rest)
                else:
                    self._stray_otherwise(waiting)
            waiting = command if command.verb == "otherwise" else None
            if not waiting:
                block.append(command)
        if waiting:
            self._stray_otherwise(waiting)
        return tuple(reversed(block))

    def _stray_otherwise(self, command: Command) -> None:
        hint = "Line it up with the `if` or `may` that it answers."
        self._mistakes.append(Diagnostic("This `otherwise` follows no `if`.", command.span, hint))
