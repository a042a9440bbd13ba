"""Suggests what could be typed next.

The grammar says which keywords fit, and whether a name does; the words just before say what sort
of name. Only the lines above the cursor are read, so the rest of the file may be in any state.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from rulesrun.check.cards import LOOKS
from rulesrun.check.context import BUILT_IN_VALUES, Context
from rulesrun.check.lookup import LIST_PROPERTIES, PROPERTIES
from rulesrun.check.sources import RULES, TESTS, bundled_folder
from rulesrun.check.tables import unquoted
from rulesrun.editor.files import rules_files_under
from rulesrun.editor.highlighting import BEFORE_A_NAME, TEST_CONTEXTS
from rulesrun.editor.names import ROUTINE_KINDS, introduced_by
from rulesrun.ir.things import Named
from rulesrun.ir.types import Type
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import RulesError, Source, Span
from rulesrun.syntax.formatter import BAR
from rulesrun.syntax.grammar import Stuck, accepted, keywords, parse_words
from rulesrun.syntax.lines import CONTINUING
from rulesrun.syntax.parser import holder_word, parse_fragment
from rulesrun.syntax.phrases import next_parts, steps_in
from rulesrun.syntax.tree import walk
from rulesrun.syntax.words import RESERVED, SKIPPED, WORD_PATTERN, Word, fold, split_words

_NOWHERE = Source("", "")
# Fits no rule, so the parser stops at it and says what it would have taken.
_CURSOR = Word("sign", "?", 1, 1, 1)
_OPEN_QUOTE = re.compile(r'(?:[^"#]|"(?:[^"\\]|\\.)*")*"((?:[^"\\]|\\.)*)')
_KIND_OF_WORD = {"cards": "deck", "combos": "combo table", "names": "list of names"}
_KIND_OF_WORD |= {"define": "definition"}
_REMOVABLE = ("card", "cards", "combo", "combos", "zone", "counter", "option", "names", "define")
_REMOVABLE_WORDS = (*_REMOVABLE, *ROUTINE_KINDS)
_KINDS = "|".join(_REMOVABLE_WORDS)
# These are matched against the words so far, as keywords, with a space after each.
_EDITING = re.compile(rf"(?:change (?:each \w+ has )?|remove )({_KINDS}) ")
_NEW_NAME = re.compile(
    rf"(?:each \w+ has )?(?:{_KINDS}) (?:\S+ (?:,|of|with) )*|(?:.* )?(?:let|for each) "
    r"|names \S+ = (?:\S+ , )*"
)
_SORTS = (
    (r"(?:.* )?(?:into|shuffle|refills from|enters|leaves|entering) ", "zone"),
    (r"(?:.* )?(?:starts with|never holds|wild|reusing) |.*(?:choose|move|deal|draw) \S+ ", "card"),
    (r"(?:.* )?set |add .* to |subtract .* from ", "counter"),
    (r"(?:.* )?(?:play until|at start of) |end ", "phase"),
    (r"(?:.* )?best ", "combo table"),
    (
        r"(?:take .* : |to |force |may |when me |instead of )(?:(?:play )?\S+ or )*(?:play )?",
        "step",
    ),
    (r"(?!expect).* (?:can|cannot) |", "step"),
)
_MOST_FOLLOWED = 12
_VALUE = ("_IN_TEXT",)


class Suggestion(NamedTuple):
    label: str
    kind: str
    text: str


class Suggestions(NamedTuple):
    """Each takes the place of the cursor's line from `start` to `end`, which count from 0."""

    start: int
    end: int
    items: list[Suggestion]


def suggest(lines: list[str], line: int, column: int, context: Context, path: str) -> Suggestions:
    above, text, end = lines[: line - 1], lines[line - 1], column - 1
    before = text[:end]
    if before.lstrip().startswith("|"):
        return _in_table(above, before, context)
    quoted = _OPEN_QUOTE.fullmatch(before)
    if quoted and re.fullmatch(r'(?i)\s*(extends|use)\s*"', before[: quoted.start(1)]):
        return Suggestions(quoted.start(1), end, _files(path))
    braces = quoted and re.search(r"\{([^{}]*)$", quoted[1])
    if quoted and not braces:
        start, end = quoted.start(1) - 1, end + text.startswith('"', end)
    else:
        partial = re.search(rf"(?:(?<!'){WORD_PATTERN}-?)?$", before)
        start = partial.start() if partial else end
    since = len(before) - len(braces[1]) if braces else 0
    words = split_words(before[since:start], _NOWHERE, line)
    if words and words[-1].kind == "comment":
        return Suggestions(start, end, [])
    words, holders, earlier = _surroundings(above, before, [] if braces else words)
    if braces:
        words = split_words(before[since:start], _NOWHERE, line)
    contexts = ("_IN_TEXT",) if braces else _contexts(holders)
    words = [word for word in words if word.keyword != SKIPPED]
    while not braces and (held := _after_a_holder(words)) is not None:
        words, contexts = held, nodes.CardRules.contexts
    expected = _expected(words, contexts)
    items: list[Suggestion] = []
    if "WORD" in expected:
        names = _names(words, contexts[0], context, list(_locals(earlier)))
        items += [_written(name, kind, '\\"' if braces else '"') for name, kind in names]
    if quoted and not braces:
        items = [item._replace(text=f'"{item.label}"') for item in items]
    else:
        items += _keywords(words, contexts, expected)
        if "_IN_BLOCK" in contexts or any(word.keyword == ":" for word in words):
            items += _phrases(words, context, list(_locals(earlier)))
    return Suggestions(start, end, list({item.label: item for item in items}.values()))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _surroundings(
    above: list[str], before: str, words: list[Word]
) -> tuple[list[Word], list[str], list[str]]:
    """The whole sentence so far, the lines that hold it, and the lines whose names it can use."""
    holders: list[str] = []
    earlier: list[str] = []
    indent, may_continue, sentence = _indent(before), True, words
    for text in reversed(above):
        if not indent:
            break
        if text.lstrip()[:1] in ("", "#", "|"):
            continue
        written = [word for word in split_words(text, _NOWHERE, 1) if word.kind != "comment"]
        is_open = written[-1].keyword in (",", "=", "(")
        is_carried_on = is_open or (sentence and sentence[0].keyword in CONTINUING)
        if may_continue and is_carried_on and _indent(text) < indent:
            words, indent, may_continue = written + sentence, _indent(text), False
            earlier.append(text)
            continue
        if may_continue and is_carried_on and _indent(text) == indent:
            # Part of the sentence only if a line further up turns out to start it.
            sentence = written + sentence
            earlier.append(text)
            continue
        may_continue = False
        if _indent(text) <= indent:
            earlier.append(text)
        if _indent(text) < indent:
            holders.append(text)
            indent = _indent(text)
    return words, holders, earlier


def _contexts(holders: list[str]) -> tuple[str, ...]:
    if not holders:
        return ("_AT_TOP",)
    if re.match(r"(?i)\s*(change\s+)?test\b", holders[-1]):
        return ("_IN_GIVEN",) if len(holders) > 1 else TEST_CONTEXTS
    if re.match(r"(?i)(change\s+)?strategy\s", holders[-1]):
        return nodes.Strategy.contexts
    if holder_word(holders[0].lower().split()):
        return nodes.CardRules.contexts
    is_prose = re.match(r"(?i)(change\s+)?how\s", holders[-1])
    return ("_IN_PROSE" if is_prose else "_IN_BLOCK",)


def _after_a_holder(words: list[Word]) -> list[Word] | None:
    said = [word.keyword for word in words]
    return words[said.index(":") + 1 :] if ":" in said and holder_word(said) else None


def _expected(words: list[Word], contexts: tuple[str, ...]) -> set[str]:
    expected: set[str] = set()
    for context in contexts:
        try:
            parse_words([*words, _CURSOR], context)
        except Stuck as stuck:
            if stuck.index == len(words):
                expected |= accepted(stuck)
    return expected


def _keywords(words: list[Word], contexts: tuple[str, ...], expected: set[str]) -> list[Suggestion]:
    offered = sorted(expected & keywords())
    said = [word.keyword for word in words]
    if said == ["remove"]:
        offered += _REMOVABLE_WORDS
    elif len(offered) <= _MOST_FOLLOWED:
        offered = [_phrase(words, keyword, contexts) for keyword in offered]
    if said[-1:] == ["when"]:
        offered = ["I" if keyword == "me" else keyword for keyword in offered]
    return [Suggestion(keyword, "keyword", keyword) for keyword in offered]


def _phrase(words: list[Word], keyword: str, contexts: tuple[str, ...]) -> str:
    """The keyword, with those that must follow it: `face up`."""
    words = [*words, _CURSOR._replace(kind="word", text=keyword)]
    following = _expected(words, contexts)
    if len(following) == 1 and following <= keywords():
        return f"{keyword} {_phrase(words, following.pop(), contexts)}"
    return keyword


def _phrases(words: list[Word], context: Context, locals_: list[str]) -> Iterator[Suggestion]:
    """At the start of a step, each phrase up to its first blank. Later, what follows in one."""
    step = [*words, _CURSOR]
    step = step[list(steps_in(step))[-1]][:-1]
    for phrase in (own[0].declaration for own in context.phrases.values()):
        for part in next_parts(phrase, step):
            if part == 1 and phrase.parts[0] not in phrase.words and not _expected(step, _VALUE):
                continue
            rest = phrase.parts[part:]
            if fixed := list(takewhile(lambda one: isinstance(one, nodes.PhraseWord), rest)):
                label = " ".join(one.span.text for one in rest)
                yield Suggestion(label, "phrase", " ".join(one.span.text for one in fixed))
            elif part:
                names = _names(words[-1:], "_IN_TEXT", context, locals_)
                yield from (_written(name, kind, '"') for name, kind in names)


def _locals(earlier: list[str]) -> Iterator[str]:
    for text in earlier:
        # A definition's parameter is wanted before its value is finished.
        text = re.sub(r"(?i)^(.*\bdefine\b[^=]*=).*", r"\1 0", text).rstrip(": ")
        with contextlib.suppress(RulesError):
            context = "_IN_BLOCK" if _indent(text) else "_AT_TOP"
            for node in walk(parse_fragment(text, Span.at(_NOWHERE, 1), context)):
                yield from (meaning.name for meaning in introduced_by(node))


def _names(
    words: list[Word], place: str, context: Context, locals_: list[str]
) -> list[tuple[str, str]]:
    said = "".join((word.keyword or "name") + " " for word in words)
    things: list[Named] = [*context.values.values(), *context.symbols.values()]
    routines = list(context.routines.values())
    is_test = place in (*TEST_CONTEXTS, "_IN_GIVEN")
    seats = [(f"P{n + 1}", "player") for n in range(max(context.rules.player_counts, default=2))]
    if edited := _EDITING.fullmatch(said):
        kind = _KIND_OF_WORD.get(edited[1], edited[1])
        return _listed(thing for thing in (*things, *routines) if thing.kind == kind)
    if said == "remove " or (_NEW_NAME.fullmatch(said) and not is_test):
        return []
    if words and words[-1].keyword in BEFORE_A_NAME:
        return _properties(said, context)
    if is_test and not said:
        places = _listed(_of_sort("zone", context) + _of_sort("counter", context))
        return seats + places if place == "_IN_GIVEN" else seats
    if is_test and re.match(r"p[0-9]+ : |expect \S+ can", said):
        moves = [routine for routine in routines if routine.kind in ("action", "reaction")]
        others = [("Done", "move"), ("Decline", "move"), *seats]
        return _listed([*context.symbols.values(), *moves]) + others
    if place == "_IN_GIVEN" and " : " in said:
        return _listed(context.symbols.values())
    values = [(name, "value") for name in locals_]
    if not is_test and (parameter := re.match(r"(?:change )?define \S+ of (\S+) =", said)):
        values.append((parameter[1], "value"))
    for pattern, sort in _SORTS if place != "_IN_TEXT" else ():
        if re.fullmatch(pattern, said):
            more = {"card": [("card", "built in"), ("cards", "built in")], "counter": values}
            more["phase"] = [("turn", "built in"), ("game", "built in")] * (said == "end ")
            return _listed(_of_sort(sort, context)) + more.get(sort, [])
    if re.fullmatch(r"when |.* is (?:not )?", said):
        things += routines
    built_in = [(name, "built in") for name in (*BUILT_IN_VALUES, *LIST_PROPERTIES)]
    return values + _listed(things) + built_in + seats * is_test


def _listed(things: Iterable[Named]) -> list[tuple[str, str]]:
    return [(thing.name, thing.kind) for thing in things]


def _of_sort(sort: str, context: Context) -> list[Named]:
    if sort == "card":
        return [symbol for symbol in context.symbols.values() if symbol.faces]
    if sort == "step":
        groups = (context.symbols[key] for key in context.groups if key in context.symbols)
        return [*(group for group in groups if group.kind != "card"), *context.routines.values()]
    things = (*context.values.values(), *context.routines.values())
    return [thing for thing in things if thing.kind == sort]


def _properties(said: str, context: Context) -> list[tuple[str, str]]:
    is_player = re.search(r"(?:\bmy|(?:player|p[0-9]+) 's) $", said)
    owned = [
        thing
        for thing in context.values.values()
        if getattr(thing, "is_personal", False)
        or getattr(thing, "holder", "") == "player"
        or thing.kind == "definition"
        or (not is_player and (thing.kind == "column" or getattr(thing, "holder", "") == "card"))
    ]
    built_in = [
        name
        for owner, names in PROPERTIES.items()
        for name in names
        if not is_player or owner is Type.PLAYER
    ]
    found = _listed(owned) + [(name, "built in") for name in built_in]
    if said.endswith("its "):
        found += [(name, "built in") for name in ("player", "card", "new-target", "new-targets")]
        for routine in (one for one in context.routines.values() if one.is_announced):
            found += _listed([*routine.parameters, *(one.variable for one in routine.choices)])
            found += [(name, "value") for name in routine.details]
    return found


def _written(name: str, kind: str, quote: str) -> Suggestion:
    is_bare = re.fullmatch(WORD_PATTERN, name) and fold(name) not in (*RESERVED, SKIPPED)
    return Suggestion(name, kind, name if is_bare else quote + name + quote)


def _in_table(above: list[str], before: str, context: Context) -> Suggestions:
    rows: list[list[str]] = []
    owner = ""
    for text in (text.strip() for text in reversed(above)):
        if text.startswith("|"):
            rows.append([cell.strip() for cell in BAR.split(text)[1:]])
        elif text and not text.startswith("#"):
            owner = text.lower()
            break
    *done, cell = BAR.split(before)[1:]
    heading = fold(rows[-1][len(done)]) if rows and len(done) < len(rows[-1]) else ""
    is_combos = re.match(r"(change\s+)?combos\b", owner)
    found: list[tuple[str, str]] = []
    if not rows:
        special = ("worth", "needs", "exclusive", "text")
        columns = special if is_combos else ("count", "counts as", *LOOKS, *context.rules.columns)
        found = [(name, "column") for name in ("name", *columns)]
    elif heading == "counts as" or (is_combos and heading == "needs"):
        cell = re.split(r"[+,]|(?:^|\s)[0-9]+\s", cell)[-1]
        found = _listed(_of_sort("card", context))
        if pattern := re.fullmatch(r"(?i).*\b(?:same|different|by)\s+(\S*)", cell):
            cell, found = pattern[1], _listed(context.rules.columns.values())
    elif heading == "name" and owner.startswith("change"):
        recipes = (recipe for table in context.rules.combos for recipe in table.table.recipes)
        found = [(recipe.name, "combo") for recipe in recipes if is_combos]
        found += [(face.name, "card") for face in context.rules.faces if not is_combos]
    elif heading != "name":
        cells = {row[len(done)] for row in rows[:-1] if len(done) < len(row)}
        found = [(text, heading) for text in sorted(cells) if unquoted(text)[:1].isalpha()]
    items = [Suggestion(name, kind, name) for name, kind in found]
    return Suggestions(len(before) - len(cell.lstrip()), len(before), items)


def _files(path: str) -> list[Suggestion]:
    names = {}
    for folder, kind in ((str(bundled_folder()), "bundled"), (os.path.dirname(path), "file")):
        for found in rules_files_under(folder, 20):
            if found != path and not found.endswith(TESTS):
                name = os.path.relpath(found, folder).replace(os.sep, "/").removesuffix(RULES)
                names[name] = Suggestion(name, kind, name)
    return list(names.values())
