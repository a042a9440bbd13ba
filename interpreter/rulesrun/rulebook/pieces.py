"""What is in the box: the decks and their cards, the places that they go, and the counters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import prod
from operator import attrgetter

from rulesrun.api.guide import Guide
from rulesrun.api.looks import looks_of
from rulesrun.check.card_lists import naming_titles
from rulesrun.check.cards import LOOKS
from rulesrun.check.columns import COLOUR_COLUMNS
from rulesrun.ir.things import Face
from rulesrun.printing.reference import reference_cards
from rulesrun.printing.tokens import tokens_for
from rulesrun.rulebook.model import Entry, Step, Table
from rulesrun.rulebook.names import place_noun
from rulesrun.rulebook.teller import Teller, words_for
from rulesrun.syntax import nodes
from rulesrun.syntax.tree import Keywords, Name, Node
from rulesrun.syntax.words import fold
from rulesrun.wording.plain import spaced
from rulesrun.wording.words import listing, sentence

_SIGHTS = {
    "hidden": "face down",
    "face up or down": "each card lies face up or face down",
    "seen by owner": "seen only by its owner",
    "seen by others": "seen by everyone but its owner",
}
# These are about the card list and the cards' looks, not about play.
_NOT_RULES = (nodes.NamedBy, nodes.OnSheet, nodes.BackedBy, nodes.Showing)
_HOLDERS = {"each player has": "Each player", "each card has": "Each card", "": "Shared"}


def faces_of(t: Teller, deck: nodes.Deck) -> list[Face]:
    faces = t.game.rules.faces
    return [face for face in faces if face.deck == deck.name.text and not face.is_removed]


def components(t: Teller) -> Iterator[Entry]:
    lines = []
    for deck in t.game.merged.of_kind(nodes.Deck):
        faces = faces_of(t, deck)
        if total := sum(face.count for face in faces):
            lines.append(f"{total} {deck.name.text} card{'s' * (total != 1)}")
        lines += [f"A supply of {face.name} cards" for face in faces if face.is_token]
    if references := len(reference_cards(t.game)):
        lines.append(f"{references} reference card{'s' * (references != 1)}")
    for counter, tokens in groupby(tokens_for(t.game), attrgetter("counter")):
        counts = Counter(token.value for token in tokens)
        kinds = listing([f"{count} \u00d7 {value}" for value, count in counts.items()])
        markers = f"{counts.total()} marker{'s' * (counts.total() != 1)}"
        lines.append(f"{markers} for \u201c{spaced(counter)}\u201d" + f": {kinds}" * any(counts))
    yield Entry("components", lines=tuple(lines))


def _holder(declaration: nodes.Held) -> str:
    words = declaration.holder.words if declaration.holder else ""
    return _HOLDERS.get(words, sentence(words.removesuffix(" has")))


def _own_note(guide: Guide, name: str, *kinds: str) -> str:
    found = (n for n in guide.notes if n.is_own and n.name == name and n.kind in kinds)
    return " ".join(note.text for note in found)


def extras(t: Teller, declaration: nodes.Held, *known: str) -> list[str]:
    """The line as written, if it says anything but its names, its holder and what is `known`."""
    parts = {name for name in declaration.written if getattr(declaration, name)}
    return [t.as_written(declaration)] * bool(parts - {"holder", "names", *known})


def places(t: Teller, guide: Guide) -> Iterator[Entry]:
    rows = []
    for zone in t.game.merged.of_kind(nodes.Zones):
        traits = [t.say(each) for each in zone.traits if not isinstance(each, nodes.StartsWith)]
        traits[:0] = [t.say(zone.spread)] if zone.spread else []
        about = [sentence(f"{each}.") for each in (*extras(t, zone, "traits", "spread"), *traits)]
        name = zone.own_name.text
        about.append(_own_note(guide, name, "zone", "row"))
        rows.append((sentence(place_noun(name)), _holder(zone), " ".join(about).strip()))
    for counter in t.game.merged.of_kind(nodes.Counters):
        name, words = counter.own_name.text, f"starts at {t.say(counter.initial)}"
        if counter.unshown:
            words = f"something to remember. It {words}"
        about = [
            sentence(f"{each}.") for each in (*extras(t, counter, "initial", "unshown"), words)
        ]
        about.append(_own_note(guide, name, "counter"))
        rows.append((sentence(spaced(name)), _holder(counter), " ".join(about).strip()))
    if rows:
        yield Entry("places", "On the table", table=Table(("", "Whose", ""), tuple(rows)))


@words_for(Keywords)
def _keywords(t: Teller, words: str) -> str:
    return _SIGHTS.get(words, words)


@words_for(nodes.Numbered)
def _numbered(t: Teller, first: Node, last: Node) -> str:
    return f"piles numbered {t.say(first)} to {t.say(last)}"


@words_for(nodes.OneForEach)
def _one_for_each(t: Teller, each: Name) -> str:
    return f"a pile for each {spaced(each.text)}"


@words_for(nodes.RefillsFrom)
def _refills_from(t: Teller, source: Name) -> str:
    return f"when it runs out, shuffle {t.say(source)} to refill it"


@words_for(nodes.MayRunOut)
def _may_run_out(t: Teller) -> str:
    return "once it is empty, nothing more is taken from it"


@words_for(nodes.NeverHolds)
def _never_holds(t: Teller, cards: tuple[Name, ...]) -> str:
    return f"it never holds {listing([card.text for card in cards], 'or')} cards"


@words_for(nodes.WholeLot)
def _whole_lot(t: Teller, card: Name) -> str:
    return f"the {card.text} cards"


@words_for(nodes.ListedLot)
def _listed_lot(t: Teller, card: Name, column: Name) -> str:
    return f"as many of each {card.text} card as its \u201c{column.text}\u201d number"


@words_for(nodes.PlayedFrom)
def _played_from(t: Teller, source: Node, destination: Node) -> str:
    return f"these are played from {t.say(source)} to {t.say(destination)}"


def starting_piles(t: Teller) -> Iterator[Step]:
    for zone in t.game.merged.of_kind(nodes.Zones):
        for trait in (each for each in zone.traits if isinstance(each, nodes.StartsWith)):
            owner = "each player's" if zone.holder else "the"
            if trait.seat:
                owner = f"player {trait.seat.text[1:]}'s"
            cards = listing([t.say(lot) for lot in trait.lots])
            sorting = " piles, each in its own" * bool(zone.spread)
            yield Step(f"put {cards} in {owner} {place_noun(zone.own_name.text)}{sorting}")


def card_tables(t: Teller, guide: Guide, deck: nodes.Deck) -> Iterator[Entry]:
    faces = faces_of(t, deck)
    traits = (each for each in deck.traits if not isinstance(each, _NOT_RULES))
    lines = tuple(dict.fromkeys(sentence(f"{t.say(trait)}.") for trait in traits))
    columns = t.game.rules.columns
    keys = dict.fromkeys(key for face in faces for key in face.attributes)
    titles = {k: sentence(spaced(columns[k].name if k in columns else k)) for k in keys}
    # A colour is only ink, unless the rules speak of it.
    is_read = {k for k, c in columns.items() if list(t.game.rules.mentions.values()).count(c) > 1}
    titles = {k: v for k, v in titles.items() if k not in {*LOOKS, *COLOUR_COLUMNS} - is_read}
    key, heading = f"cards {deck.name.key}", deck.name.text
    remark = _own_note(guide, heading, "deck")
    if tables := _by_naming_column(faces, naming_titles(deck), titles):
        names = listing([spaced(title) for title in naming_titles(deck)])
        count = "is one card" if faces[0].count == 1 else f"are {faces[0].count} cards"
        yield Entry(key, heading, remark, (f"There {count} for each {names}.", *lines))
        yield from (Entry(f"{key} {table.titles[0]}", table=table) for table in tables)
        return
    texts = {look.name: look.text for look in looks_of(t.game.rules)}
    rows = [
        (
            face.name,
            "any" if face.is_token else str(face.count),
            *(_cell(face, each) for each in titles),
            f"{texts[face.name]} {_own_note(guide, face.name, 'card')}".strip(),
        )
        for face in faces
        if face.count or face.is_token
    ]
    table = without_empty_columns(("Card", "Copies", *titles.values(), ""), rows)
    yield Entry(key, heading, remark, lines, table=table)


def _cell(face: Face, key: str) -> str:
    value = face.attributes.get(key, "")
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)


def without_empty_columns(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    used = [at for at in range(len(titles)) if not at or any(row[at] for row in rows)]
    cut = tuple(tuple(row[at] for at in used) for row in rows)
    return Table(tuple(titles[at] for at in used), cut)


def _by_naming_column(faces: list[Face], naming: list[str], titles: dict[str, str]) -> list[Table]:
    """A table of ranks and one of suits, if those say it all."""
    groups = {key: {_cell(face, key): face for face in faces} for key in naming if key in titles}
    is_whole = prod(map(len, groups.values())) == len(faces) and len(groups) > 1
    if (
        not is_whole
        or len({f.count for f in faces}) > 1
        or any("text" in f.attributes for f in faces)
    ):
        return []
    tables, left = [], [key for key in titles if key not in groups]
    for key, samples in groups.items():
        own = [
            k for k in left if all(_cell(f, k) == _cell(samples[_cell(f, key)], k) for f in faces)
        ]
        left = [each for each in left if each not in own]
        rows = [[_cell(face, each) for each in (key, *own)] for face in samples.values()]
        tables.append(without_empty_columns([titles[each] for each in (key, *own)], rows))
    return [] if left else tables


def combo_tables(guide: Guide) -> Iterator[Entry]:
    for each in guide.combos:
        table = without_empty_columns(("Combo", "Worth", "Needs", ""), each.combos)
        remark = _own_note(guide, each.name, "combo table")
        yield Entry(
            f"combos {fold(each.name)}", each.name, remark, (each.how_they_count,), table=table
        )
