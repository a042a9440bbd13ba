"""What an editor shows about a name under the pointer, and a file's outline."""

from __future__ import annotations

import bisect
import os
import re
import textwrap

from lsprotocol import types

from rulesrun.check.merge import phrases_beside
from rulesrun.check.sources import Sources
from rulesrun.editor.document import Document
from rulesrun.editor.names import Meaning
from rulesrun.ir.rules import Rules
from rulesrun.ir.things import Column, Counter, Symbol
from rulesrun.ir.types import Variable
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import RulesError, Source, Span
from rulesrun.syntax.lines import Line, read_lines
from rulesrun.syntax.parser import parse
from rulesrun.syntax.tree import constructs
from rulesrun.syntax.words import fold

_MOST_SHOWN = 12
_Kind = types.SymbolKind
_ICONS: dict[type[nodes.Declaration], _Kind] = {
    nodes.Tabled: _Kind.Struct,
    nodes.Held: _Kind.Variable,
    nodes.Option: _Kind.Constant,
    nodes.Define: _Kind.Constant,
    nodes.Play: _Kind.Function,
    nodes.Routine: _Kind.Function,
    nodes.Phrase: _Kind.Function,
    nodes.Event: _Kind.Event,
    nodes.Response: _Kind.Event,
    nodes.Link: _Kind.File,
    nodes.NameList: _Kind.Enum,
    nodes.Test: _Kind.Method,
}
_KINDS = {kind.keyword(): icon for family, icon in _ICONS.items() for kind in constructs(family)}


def hover(meaning: Meaning, rules: Rules, path: str) -> str:
    """Markdown, in which all text from a rules file stays text."""
    thing, span = meaning.thing, meaning.span
    kind = thing.kind if thing else {"group": "kind of action"}.get(meaning.family, "value")
    about = [kind if span else f"built-in {kind}"]
    if isinstance(thing, Variable | Counter | Column):
        about.append(thing.type.value)
    if span and span.source.path != path:
        about.append(f"from {os.path.basename(span.source.path)}")
    parts = [f"**{_escaped(meaning.name)}**: {_escaped(', '.join(about))}"]
    if isinstance(thing, Symbol) and thing.faces:
        parts.append(_escaped(_cards(thing, rules)))
    if span and (excerpt := _excerpt(span, thing)):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", excerpt))])
        parts.append(f"{fence}rules\n{excerpt}\n{fence}")
    return "\n\n".join(parts)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&~#|$])", r"\\\1", text)


def _cards(symbol: Symbol, rules: Rules) -> str:
    faces = [rules.faces[index] for index in sorted(symbol.faces)]
    count = sum(face.count for face in faces)
    cards = f"{count} card{'s' * (count != 1)}"
    if [face.key for face in faces] == [fold(symbol.name)]:
        shown = {True: "yes", False: "no"}
        cells = (
            f"{column}: {shown[value] if isinstance(value, bool) else value}"
            for column, value in faces[0].attributes.items()
        )
        return " · ".join([f"{cards} in {faces[0].deck}", *cells])
    names = ", ".join(face.name for face in faces[:_MOST_SHOWN])
    return f"{cards}: {names}{', ...' * (len(faces) > _MOST_SHOWN)}"


def _excerpt(span: Span, thing: object) -> str:
    """The declaration, with the comment above it and the lines under it."""
    lines = span.source.text.split("\n")
    start, end = span.line - 1, span.line
    own = lines[start]
    if isinstance(thing, Column) or (isinstance(thing, Symbol) and thing.faces):
        return ""
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    while end < len(lines) and not own[:1].isspace() and lines[end][:1].isspace():
        end += 1
    shown = lines[start : min(end, span.line + _MOST_SHOWN)]
    return textwrap.dedent("\n".join(shown + ["  ..."] * (end > span.line + _MOST_SHOWN)))


def outline(document: Document, path: str) -> list[types.DocumentSymbol]:
    source = Source(path, "\n".join(document.lines))
    try:
        last_lines = {line.words[0].line: _last_line(line) for line in read_lines(source, [])}
        declarations = parse(source, phrases_beside(Sources(path))).declarations
    except (RulesError, RecursionError):
        return []
    symbols, starts = [], list(last_lines)
    for declaration in declarations:
        first = starts[bisect.bisect(starts, declaration.span.line) - 1]
        last = last_lines[first]
        whole = Span(source, first, 1, last, len(document.lines[last - 1]) + 1)
        symbols += _symbols(declaration, document, document.range(whole))
    return symbols


def _last_line(line: Line) -> int:
    rows = (row[0].span.line for table in line.tables for row in table)
    return max(line.words[-1].line, 0, *rows, *map(_last_line, line.children[-1:]))


def _symbols(
    declaration: nodes.Declaration, document: Document, whole: types.Range
) -> list[types.DocumentSymbol]:
    kind = declaration.word
    names = declaration.names if isinstance(declaration, nodes.Held) else [declaration.own_name]
    return [
        types.DocumentSymbol(
            name=(name and name.text.strip()) or declaration.span.text,
            detail=f"{declaration.edit} {kind if name else ''}".strip(),
            kind=_KINDS.get(kind, _Kind.Property),
            range=whole,
            selection_range=document.range((name or declaration).span),
            children=_rows(declaration, document) if isinstance(declaration, nodes.Tabled) else [],
        )
        for name in names
    ]


def _rows(declaration: nodes.Tabled, document: Document) -> list[types.DocumentSymbol]:
    return [
        types.DocumentSymbol(cell.text, _Kind.EnumMember, place, place)
        for table in declaration.tables
        for row in table[1:]
        for heading, cell in zip(table[0], row, strict=False)
        if fold(heading.text) == "name" and cell.text
        for place in [document.range(cell.span)]
    ]
