"""Things that are allowed but probably not meant. No warning is raised on a guess."""

from __future__ import annotations

import difflib
import unicodedata
from collections import Counter
from collections.abc import Iterator

from rulesrun.check.checker import Checker
from rulesrun.check.leaks import leaky_choices, secrets_open_to_bots
from rulesrun.check.misreadings import looks_without_refilling
from rulesrun.check.sources import RULES
from rulesrun.ir.combo_model import ComboTable, Recipe, Term
from rulesrun.ir.declaring import Statement, walk
from rulesrun.ir.effects import Deal, Shuffle, Take
from rulesrun.ir.lists import Map
from rulesrun.ir.reading import CardMove, card_moves, statements_of, zones_of
from rulesrun.ir.rules import Rules
from rulesrun.ir.steps import AtOnce, Call, Offer, Routine
from rulesrun.ir.things import Symbol, Zone
from rulesrun.ir.types import ABSENT, Type
from rulesrun.ir.values import ByFace, Constant, Equal, Players, ZoneOf
from rulesrun.syntax import nodes, tree
from rulesrun.syntax.decoding import note_on_guess
from rulesrun.syntax.diagnostics import Diagnostic, Span

_CAN_BE_UNUSED = ("zone", "counter", "option", "definition", "combo table", "list of names")
Finding = tuple[str, Span | None, str]


def find_warnings(checker: Checker) -> list[Diagnostic]:
    rules = checker.rules
    lines, moves = list(statements_of(rules)), list(card_moves(rules))
    found = [
        *_unused(checker, lines),
        *_cards_without_effect(rules),
        *_decks_without_effects(checker),
        *_misspelt_changes(rules),
        *_near_twins(rules, checker.context.listed_names),
        *_reactions_at_once(rules, lines),
        *_impossible_combos(rules),
        *_oversized_deals(rules, moves),
        *_unshuffled(rules, lines, moves),
        *_impossible_comparisons(rules, lines),
        *leaky_choices(rules, lines, moves),
        *secrets_open_to_bots(rules),
        *checker.context.misreadings,
        *looks_without_refilling(rules),
    ]
    warnings = [Diagnostic(message, span, hint, (), "warning") for message, span, hint in found]
    warnings += [*_own_quantities(checker), *map(note_on_guess, checker.merged.guessed)]
    return sorted(dict.fromkeys(warnings), key=Diagnostic.place)


def _own_quantities(checker: Checker) -> Iterator[Diagnostic]:
    """Each column like `Qty` that is not taken for the copies, because the rules use its word."""
    rules = checker.rules
    for sheet in checker.merged.sheets.values():
        if sheet.quantity and checker.words.reads(sheet.quantity):
            header, column = sheet.headers[sheet.quantity], rules.columns.get(sheet.quantity)
            # The word may only be the name of something chosen.
            is_read = any(it is column and at != it.span for at, it in rules.mentions.items())
            yield Diagnostic(
                f"The rules use the word `{header.text}`, so this column is not the copies.",
                header.span,
                "If it says how many copies there are, title it `count`.",
                severity="note" if is_read else "warning",
            )


def _unused(checker: Checker, lines: list[Statement]) -> Iterator[Finding]:
    """A shared part offers more than any one game needs, so only the game's own files count."""
    rules, merged = checker.rules, checker.merged
    tests = (node for test in merged.of_kind(nodes.Test) for node in tree.walk(test))
    tested = {node.key for node in tests if isinstance(node, tree.Name)}
    own_files = {merged.main.path, *merged.bases}
    used = {id(thing) for span, thing in rules.mentions.items() if span != thing.span}
    mentioned_symbols = {thing.name for thing in rules.mentions.values() if id(thing) in used}
    for key, thing in checker.context.values.items():
        is_own = thing.span and thing.span.source.path in own_files
        if not is_own or thing.kind not in _CAN_BE_UNUSED or id(thing) in used or key == "score":
            continue
        if (thing.kind == "definition" and key in tested) or getattr(thing, "starts_with", None):
            continue
        names = [rules.symbols[i].name for i in thing.value.items] if "list" in thing.kind else []
        if not mentioned_symbols.intersection(names):
            yield (
                f"The {thing.kind} `{thing.name}` is never used.",
                thing.span,
                "Use it, or take it out.",
            )
    for first, *_ in checker.context.phrases.values():
        if id(first) not in used and first.span.source.path in own_files:
            name = first.declaration.own_name.span
            yield f"The phrase `{name.text}` is never used.", name, "Use it, or take it out."
    reached: set[Routine] = set()
    for line in lines:
        reached.update([line.routine] if isinstance(line, Call) else ())
        reached.update(line.actions if isinstance(line, Offer) else ())
    for routine in rules.routines:
        is_runnable = routine.kind in ("phase", "action", "event")
        if is_runnable and routine not in reached and routine.span.source.path in own_files:
            verb, how = "run", "Name it on a line of its own"
            if routine.kind == "action":
                verb, how = "offered", "List it after `take 1 action:`"
            message = f"The {routine.kind} `{routine.name}` is never {verb}."
            yield message, routine.span, f"{how}, or take it out."


def _cards_without_effect(rules: Rules) -> Iterator[Finding]:
    """A card whose effect is missing, or is declared under a slightly different name."""
    linked = {routine.face for routine in rules.routines if routine.face is not None}
    playable = {rules.faces[face].deck for face in linked}
    idle = [f.name for i, f in enumerate(rules.faces) if f.deck in playable and i not in linked]
    for routine in rules.routines:
        is_loose = routine.kind in ("action", "reaction") and routine.face is None
        if is_loose and (close := difflib.get_close_matches(routine.name, idle, 1, 0.85)):
            message = f"`{routine.name}` is not the name of a card, so it needs none to be played."
            yield message, routine.span, f"Did you mean `{close[0]}`?"


def _decks_without_effects(checker: Checker) -> Iterator[Finding]:
    faces = checker.rules.faces
    played = {faces[r.face].deck for r in checker.rules.routines if r.face is not None}
    for deck in checker.merged.of_kind(nodes.Deck):
        if deck.name.text not in played:
            for trait in (one for one in deck.traits if isinstance(one, nodes.PlayedFrom)):
                message = f"No card of `{deck.name.text}` has an effect, so none can be played."
                hint = (
                    f"If going there is all that they do: every {deck.name.span.text}: do nothing"
                )
                yield message, trait.span, hint


def _misspelt_changes(rules: Rules) -> Iterator[Finding]:
    """A variant's half-filled row adds a card if its name is not quite that of an old one."""
    first = {face.deck: face for face in reversed(rules.faces)}
    for face in rules.faces:
        base = first[face.deck]
        if face.span.source != base.span.source and face.attributes.keys() < base.attributes.keys():
            old = (f.name for f in rules.faces if f.span.source == base.span.source)
            if close := difflib.get_close_matches(face.name, list(old), 1, 0.8):
                yield (
                    f"This row adds a new card, `{face.name}`.",
                    face.span,
                    f"Did you mean `{close[0]}`?",
                )


def _near_twins(rules: Rules, listed: dict[int, tuple[int, ...]]) -> Iterator[Finding]:
    """A name that no rule uses, in a column with a used one made of the same letters."""
    used = {id(thing) for span, thing in rules.mentions.items() if not _is_in_a_table(span)}
    for column in (column for column in rules.columns.values() if column.type is Type.NAME):
        names = (i for cell in column.values if cell is not None for i in listed.get(cell, [cell]))
        symbols = [rules.symbols[i] for i in dict.fromkeys(names)]
        by_letters: dict[str, Symbol] = {}
        for symbol in sorted(symbols, key=lambda s: (id(s) not in used, -len(s.faces))):
            letters = "".join(
                filter(str.isalnum, unicodedata.normalize("NFKC", symbol.name).casefold())
            )
            twin = by_letters.setdefault(
                "".join(sorted(letters)) if len(letters) > 4 else letters, symbol
            )
            if letters and twin is not symbol and id(symbol) not in used and id(twin) in used:
                message = f"`{symbol.name}` and `{twin.name}` are two different names."
                yield message, symbol.span, f"Did you mean `{twin.name}`?"


def _is_in_a_table(span: Span) -> bool:
    return not span.source.path.endswith(RULES) or span.source.line(span.line).lstrip()[:1] == "|"


def _reactions_at_once(rules: Rules, lines: list[Statement]) -> Iterator[Finding]:
    answered = {routine: reaction for reaction in rules.routines for routine in reaction.reacts_to}
    for block in (line for line in lines if isinstance(line, AtOnce)):
        for line in (
            p for p in walk(block.body) if isinstance(p, Call | Offer) and not p.is_forced
        ):
            for action in line.actions if isinstance(line, Offer) else (line.routine,):
                if action in answered and action.allows_reactions:
                    yield (
                        f"Nobody can answer `{action.name}` with `{answered[action].name}` while "
                        "all are deciding at once, so the game will stop here if someone could.",
                        line.span,
                        "Choose cards at once, then carry them out under `each player in turn`.",
                    )


def _impossible_combos(rules: Rules) -> Iterator[Finding]:
    counts = [face.most for face in rules.faces]
    for table in (combos.table for combos in rules.combos):
        for recipe in table.recipes:
            if not _could_be_made(recipe, table, counts):
                message = f"No hand can make `{recipe.name}`: the game lacks the cards for it."
                yield message, recipe.span, "Add cards, or ask for fewer."


def _could_be_made(recipe: Recipe, table: ComboTable, counts: list[int]) -> bool:
    for term in recipe.terms:
        wilds = sum(counts[face] for face in table.wild - term.faces)
        rivals = sum(other.least for other in recipe.terms if other.faces <= term.faces)
        if rivals > sum(counts[face] for face in term.faces) + wilds:
            return False
        groups: dict[tuple[int | None, ...], list[int]] = {}
        for face in (face for face in term.faces - table.wild if counts[face]):
            groups.setdefault(tuple(column[face] for column in term.same), []).append(face)
        spare = sum(counts[face] for face in table.wild)
        has_pattern = term.same or term.different or term.running or term.total
        if has_pattern and not any(_suits(term, faces, counts, spare) for faces in groups.values()):
            return False
    return True


def _suits(term: Term, faces: list[int], counts: list[int], wilds: int) -> bool:
    most = [sum(counts[face] for face in faces)]
    most += [len({column[face] for face in faces} - {None}) for column in term.different]
    if term.running:
        values = {value for face in faces if (value := term.running[face]) is not None}
        windows = (sum(start <= v < start + term.least for v in values) for start in values)
        most.append(max(windows, default=0) if len(values) < 500 else len(values))
    if term.total and not wilds:
        column, wanted = term.total
        sizes = sorted(column[face] or 0 for face in faces for _ in range(counts[face]))
        if sizes[0] >= 0 and not sum(sizes[: term.least]) <= wanted <= sum(sizes[-term.most :]):
            return False
    return min(most) + wilds >= term.least


def _oversized_deals(rules: Rules, moves: list[CardMove]) -> Iterator[Finding]:
    """Adds up the fixed deals that a routine makes in a row, whatever happens."""
    refilled = {zone for move in moves for zone in move.to}
    for routine in rules.routines:
        taken: Counter[tuple[Zone, int]] = Counter()
        for line in routine.body:
            if not isinstance(line, Deal | Take):
                if not isinstance(line, Shuffle):
                    taken.clear()
                continue
            match line.count, line.name, line.source:
                case Constant(value=count), Constant(value=symbol), ZoneOf(zone=zone):
                    is_to_all = isinstance(line.to, Map) and isinstance(line.to.items, Players)
                    taken[zone, symbol] += count * (
                        rules.players if is_to_all else isinstance(line, Take)
                    )
                case _:
                    continue
            faces = range(len(rules.faces)) if symbol == ABSENT else rules.symbols[symbol].faces
            may_gain = zone in refilled or zone.span is None
            most = sum(rules.faces[f].most for f in faces if may_gain or f in zone.starts_with)
            if taken[zone, symbol] > most and not zone.may_run_out and not zone.is_personal:
                message = (
                    f"With {rules.players} players this brings the cards taken from `{zone.name}` "
                    f"to {taken[zone, symbol]}, but it can have only {most}."
                )
                hint = (
                    "Deal fewer, or add cards." if most else f"Add `starts with` to `{zone.name}`."
                )
                yield message, line.span, hint
                break


def _unshuffled(rules: Rules, lines: list[Statement], moves: list[CardMove]) -> Iterator[Finding]:
    piles = [line.pile for line in lines if isinstance(line, Shuffle)]
    shuffled = {zone for pile in piles for zone in zones_of(pile, rules)}
    drawn_from = {zone for move in moves if move.is_from_top for zone in move.sources}
    for zone in rules.zones:
        is_deck = zone.sight == "hidden" and len(zone.starts_with) > 1
        if is_deck and zone in drawn_from and zone not in shuffled:
            name = (zone.row or zone).name
            whose = {(0, 0): "the", (1, 0): "each player's", (0, 1): "each"}
            which = whose.get((zone.is_personal, bool(zone.row)), "each of my")
            message = f"`{name}` is never shuffled, so every game starts with the same cards."
            yield message, zone.span, f"Before dealing, write: shuffle {which} {name}"


def _impossible_comparisons(rules: Rules, lines: list[Statement]) -> Iterator[Finding]:
    places = [(f.span, f.value) for f in rules.functions]
    for line in lines:
        places += [(line.span, value) for value in line.operands()]
    for span, value in places:
        for part in walk(value):
            match part:
                case Equal(
                    left=ByFace(table=cells, type=Type.NAME), right=Constant(value=name)
                ) if name not in cells:
                    word = rules.symbols[name].name
                    message = f"No card has `{word}` in the column that this looks at."
                    yield message, span, f"To ask whether a card is a {word}, write `it is {word}`."
