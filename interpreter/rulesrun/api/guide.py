"""All that a newcomer is told about a game: the designer's words, or else words from the rules."""

from __future__ import annotations

from typing import NamedTuple

from rulesrun.api.loaded import Loaded
from rulesrun.engine.machine import new_machine
from rulesrun.ir.rules import Rules
from rulesrun.ir.things import Combos, Zone
from rulesrun.syntax.words import fold
from rulesrun.wording import outline, recipes
from rulesrun.wording.outline import Step
from rulesrun.wording.peeking import Peek
from rulesrun.wording.plain import effect_of

_SIGHTS = {
    "hidden": "Face down.",
    "face up": "Everyone can see these cards.",
    "face up or down": "Everyone can see those of these cards that are face up.",
    "seen by owner": "Only its owner sees these cards.",
    "seen by others": "Everyone but its owner sees these cards.",
}


class Note(NamedTuple):
    # zone, counter, value, phase, action, reaction, event, column, card, name, option, ...
    kind: str
    name: str
    text: str
    # Whether the designer wrote it.
    is_own: bool = True


class Combo(NamedTuple):
    name: str
    worth: str
    needs: str
    text: str


class ComboList(NamedTuple):
    name: str
    how_they_count: str
    combos: list[Combo]


class Guide(NamedTuple):
    # Empty unless the designer wrote one.
    summary: str
    goal: str
    how_to_play: list[Step]
    # The designer's, in their order; then for other zones, and for actions that need no card.
    notes: list[Note]
    combos: list[ComboList]

    def note(self, kind: str, name: str) -> str:
        return next((n.text for n in self.notes if (n.kind, n.name) == (kind, name)), "")


def guide_of(game: Loaded) -> Guide:
    """Values between braces are as they stand before play."""
    rules, teaching = game.rules, game.rules.teaching
    text = Peek(game.build, new_machine(game.build.program, 0, False, []), None).text
    topics = {name: text(wording) for name, wording in teaching.topics.items()}
    notes = {thing: Note(thing.kind, thing.name, text(w)) for thing, w in teaching.notes.items()}
    for zone in (zone for zone in rules.zones if zone.span):
        notes.setdefault(zone, Note(zone.kind, zone.name, _about(zone, rules), is_own=False))
    for routine in (r for r in rules.routines if r.is_announced and r.face is None):
        words = routine.text or effect_of(routine, rules)
        notes.setdefault(routine, Note(routine.kind, routine.name, words, bool(routine.text)))
    return Guide(
        topics.get("summary", ""),
        topics.get("goal") or outline.goal(game.merged, rules),
        [Step(step) for step in map(text, teaching.how_to_play) if step]
        or outline.course(game.merged, rules),
        [note for note in notes.values() if note.text],
        [combo_list(game, combos) for combos in rules.scoring_tables],
    )


def combo_list(game: Loaded, combos: Combos) -> ComboList:
    rules, table = game.rules, combos.table
    rows = game.merged.sheets["combos", fold(combos.name)].rows
    found = []
    for recipe in table.recipes:
        cell = rows[fold(recipe.name)].get("text")
        text = cell.text if cell and fold(cell.text) != "nothing" else ""
        found.append(
            Combo(recipe.name, recipes.worth(recipe, rules), recipes.needs(recipe, rules), text)
        )
    return ComboList(combos.name, recipes.how_they_count(table, rules), found)


def _about(zone: Zone, rules: Rules) -> str:
    words = ["Face down, but for the top card." if zone.shows_top else _SIGHTS[zone.sight]]
    if zone.hides_size:
        words.append("Others can't count them." if zone.is_personal else "Nobody can count them.")
    if zone.refills_from:
        words.append(f"When it runs out, it is refilled from the {zone.refills_from.name}.")
    if rules.score and zone in rules.score.zones_read:
        words.append("The score depends on what is here.")
    return " ".join(words)
