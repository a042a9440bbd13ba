"""What is known of part of a card, in words: as it is revealed, and as it stands."""

from __future__ import annotations

from rulesrun.check.labels import mark
from rulesrun.engine import glimpses, tables
from rulesrun.engine.glimpses import ANY_NAME, COUNTER
from rulesrun.engine.machine import Machine
from rulesrun.engine.records import Query, Shown
from rulesrun.ir.rules import Rules
from rulesrun.ir.things import Column
from rulesrun.ir.types import ABSENT, Type
from rulesrun.lower.build import Build
from rulesrun.wording.values import Data, item_name, plain_value, tokens_on, zone_name
from rulesrun.wording.words import EVERYTHING, Part, Private, Viewer, listing, player_name


def revealed(build: Build, numbers: list[int], shown: list[Shown]) -> list[Part]:
    """`In P2's hand, cards 1 and 3 are Red and card 2 is not.`"""
    zone, column, value, is_whole, audience = numbers
    places, answers, seats = (part.items for part in shown)
    rules, where = build.rules, zone_name(build, zone)
    subject = None if column == ANY_NAME else [*rules.columns.values()][column]
    clauses: list[str] = []
    for answer in sorted(set(answers), reverse=not is_whole):
        found = sorted(at for at, said in zip(places, answers, strict=True) if said == answer)
        cards = f"card{'s' * (len(found) > 1)}"
        is_hand = build.program.zones[zone].is_hand
        cards = f"{len(found)} {cards}" if is_hand else f"{cards} {listing([*map(str, found)])}"
        is_so, cell = bool(is_whole or answer), answer if is_whole else value
        clause = _predicate(rules, subject, cell, is_so, len(found), is_repeat=bool(clauses))
        clauses.append(f"{cards} {clause}")
    words = f"in {where}, {'; '.join(clauses)}."
    if len(set(seats)) == rules.players:
        return [words]
    who = listing([player_name(seat) for seat in seats]) or "Nobody"
    learns = f"{who} {'learn' if len(seats) > 1 else 'learns'}"
    cards = f"{len(places)} cards" if len(places) > 1 else "a card"
    what = f"the {subject.name} of" if subject and is_whole else "something about"
    return [Private(f"{learns} that {words}", audience, f"{learns} {what} {cards} in {where}.")]


def _predicate(
    rules: Rules, column: Column | None, cell: int, is_so: bool, count: int, is_repeat: bool
) -> str:
    are, have, do = ("are", "have", "do") if count > 1 else ("is", "has", "does")
    if column and column.type is Type.TRUTH:
        return f"{are} {mark(column.name, bool(cell) == is_so)}"
    if column and (column.type is Type.NUMBER or cell == ABSENT):
        words = mark(column.name, plain_value(rules, column.type, cell))
        return f"{have} {words}" if is_so else f"{do} not" + f" have {words}" * (not is_repeat)
    name = item_name(rules, Type.NAME, cell)
    return f"{are} {name}" if is_so else f"{are} not" + f" {name}" * (not is_repeat)


def told_of(build: Build, m: Machine, viewer: Viewer, card: int, is_seen: bool) -> Data | None:
    """What the viewer was told of a card that they, or others who were told, can't see."""
    eyes = -1 if viewer == EVERYTHING else tables.ONLOOKERS if viewer is None else 1 << viewer
    heard = [g for g in m.glimpses if g.card == card and g.seats & eyes]
    if is_seen and m.known[card] & tables.ONLOOKERS:
        return None
    queries = [g.query for g in heard if not is_seen or g.seats != eyes]
    counters = {build.numbering.counters[q.value].name for q in queries if q.column == COUNTER}
    tokens = {n: v for n, v in tokens_on(build, m, card).items() if n in counters and not is_seen}
    facts = _facts(build.rules, m, card, [q for q in queries if q.column != COUNTER])
    words = [*map(_in_words, facts), *(mark(*token) for token in tokens.items())]
    return {"facts": facts, "tokens": tokens, "words": words} if words else None


def _facts(rules: Rules, m: Machine, card: int, queries: list[Query]) -> list[Data]:
    """A column's value where the answers settle it, and otherwise the answers themselves."""
    if not queries:
        return []
    columns, own = [*rules.columns.values()], m.faces[card]
    possible = [face for face in set(m.faces[:-1]) if glimpses.fits(m, queries, card, face)]
    settled: dict[int, list[int]] = {}
    answers: dict[tuple[int, bool], list[int]] = {}
    for query in sorted(queries, key=lambda query: query.value):
        at = query.column
        if at == ANY_NAME:
            homes = (n for n, c in enumerate(columns) if c.type is Type.NAME)
            at = next((n for n in homes if _holds_all(rules, columns[n], query.value)), ANY_NAME)
        if at != ANY_NAME and len({m.program.columns[at][face] for face in possible}) == 1:
            settled[at] = [m.program.columns[at][own]]
        else:
            is_so = bool(glimpses.answer(m, query, own))
            answers.setdefault((at, is_so), []).append(query.value)
    found = {(at, True): values for at, values in settled.items()} | answers
    return [
        {
            "column": None if at == ANY_NAME else columns[at].name,
            "is": is_so,
            "values": [
                plain_value(rules, Type.NAME if at == ANY_NAME else columns[at].type, value)
                for value in dict.fromkeys(found[at, is_so])
            ],
        }
        for at, is_so in sorted(found, key=lambda key: (not key[1], key[0]))
    ]


def _holds_all(rules: Rules, column: Column, name: int) -> bool:
    """Whether the cards that answer to a name are just those with it in this column."""
    faces = {face for face, cell in enumerate(column.values) if cell == name}
    return name != ABSENT and bool(faces) and faces == rules.symbols[name].faces


def _in_words(fact: Data) -> str:
    column, values = fact["column"], fact["values"]
    if all(isinstance(value, str) for value in values):
        return listing(values) if fact["is"] else f"not {listing(values, 'or')}"
    if fact["is"]:
        return mark(column, values[0])
    words = ["nothing" if value is None else str(value) for value in values]
    return f"{column} not {listing(words, 'or')}" if column else f"not {listing(words, 'or')}"
