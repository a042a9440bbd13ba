"""A variant's edits to single lines of a phase, an action, a rule or `play`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import did_you_mean, mistake
from rulesrun.syntax.tree import Node, Opener, rewrite, wording_of
from rulesrun.syntax.words import SKIPPED, fold, split_words

Lines = tuple[Any, ...]


def edited(old: Any, new: Any) -> Any:
    """The new declaration. If its lines are edits, it gets the old one's lines, edited."""
    written: Lines = new.body if isinstance(old, Opener) and isinstance(new, Opener) else ()
    edits = [line for line in written if isinstance(line, nodes.LineEdit)]
    if not edits:
        return new
    for line in written:
        if not isinstance(line, nodes.LineEdit | nodes.Unread):
            hint = 'Say where it goes: put it under `after the line "..."`.'
            raise mistake("The other lines here are edits, but this is a step.", line.span, hint)
    lines = old.body
    for edit in edits:
        lines = _applied(edit, _find(edit, lines), lines)
    if isinstance(new, nodes.Routine):
        return replace(new, body=lines, parameters=new.parameters or old.parameters)
    return replace(new, body=lines)


def _blocks(line: Node) -> dict[str, Lines]:
    return {name: getattr(line, name) for name in ("body", "otherwise") if hasattr(line, name)}


def _every_line(lines: Lines) -> Iterator[Node]:
    for line in lines:
        # An `otherwise if` is half of a line, as nothing can come between it and its `if`.
        is_branch = isinstance(line, nodes.If) and wording_of(line).startswith("otherwise ")
        if not is_branch and not isinstance(line, nodes.EarlierLines):
            yield line
        for block in _blocks(line).values():
            yield from _every_line(block)


def _words(text: str, edit: Node) -> list[str]:
    """Quotes, like `the`, make no difference."""
    words = split_words(text.replace('"', " "), edit.span.source, 1)
    return [
        w.keyword or fold(w.text) for w in words if w.keyword != SKIPPED and w.kind != "comment"
    ]


def _find(edit: nodes.LineEdit, lines: Lines) -> Node:
    quoted, which = edit.line.text, edit.line.which
    wanted = _words(quoted.value, edit)
    known = [(line, _words(line.span.text, edit)) for line in _every_line(lines)]
    found = [line for line, words in known if words == wanted]
    found = found or [line for line, words in known if wanted and words[: len(wanted)] == wanted]
    if not found:
        close = did_you_mean(quoted.value, (line.span.text for line, _ in known), str)
        hint = close or "Copy the line, or its first few words, from the game that this changes."
        raise mistake("What this changes has no line that starts like this.", quoted.span, hint)
    if found[1:] and not which:
        places = " and ".join(str(line.span) for line in found[:2])
        hint = "Give more of its words, or write `the first line` or `the last line`."
        raise mistake(f"Several lines start like this: {places}.", quoted.span, hint)
    return found[-1 if which and which.words == "last" else 0]


def _applied(edit: nodes.LineEdit, target: Node, lines: Lines) -> Lines:
    result: list[Node] = []
    for line in lines:
        if line is target:
            result += _in_place_of(line, edit)
        else:
            blocks = _blocks(line).items()
            result.append(replace(line, **{k: _applied(edit, target, old) for k, old in blocks}))
    return tuple(result)


def _in_place_of(line: Any, edit: nodes.LineEdit) -> Lines:
    if not isinstance(edit, nodes.Rewording):
        return ()
    if edit.how.words != "replace":
        return (*edit.body, line) if edit.how.words == "before" else (line, *edit.body)
    earlier = line.body if isinstance(line, Opener) and line.body else (line,)
    new = list(rewrite(edit, lambda node: _as_before(node, earlier)).body)
    if isinstance(line, nodes.Branching) and line.otherwise:
        if not isinstance(new[-1], nodes.Branching):
            hint = "Replace it with another `if` or `may`. Or remove it, which removes both."
            raise mistake("The line that this replaces has an `otherwise`.", edit.span, hint)
        new[-1] = replace(new[-1], otherwise=new[-1].otherwise or line.otherwise)
    # At the top, the old lines go in as they are, so that the names which they give last.
    return tuple(
        part
        for step in new
        for part in (step.body if isinstance(step, nodes.EarlierLines) else (step,))
    )


def _as_before(node: Node, earlier: Lines) -> Node | None:
    return nodes.EarlierLines(node.span, earlier) if isinstance(node, nodes.AsBefore) else None
