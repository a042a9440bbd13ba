"""A variant's rulebook: only what reads differently from that of the game that it extends."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from attrs import evolve

from rulesrun.api.game import Game
from rulesrun.rulebook.book import book_of
from rulesrun.rulebook.model import Book, Entry, Section, Table
from rulesrun.wording.words import listing


def differences(variant: Game, base: Game) -> Book:
    new, old = book_of(variant), book_of(base)
    before = {entry.key: entry for section in old.sections for entry in section.entries}
    after = {entry.key for section in new.sections for entry in section.entries}
    lead = f"Play by the rules of {base.title}, with these changes."
    sections = [Section("What changes", (Entry("lead", lines=(lead, *_cards(variant, base))),))]
    for section in new.sections:
        changed = (_changed(before.get(entry.key), entry) for entry in section.entries)
        sections.append(evolve(section, entries=tuple(filter(None, changed))))
    # A card that has gone is listed above, and a word that is no longer used needs no notice.
    cards = {face.name for face in variant.rules.faces if face.is_removed}
    gone = [e for key, e in before.items() if key not in after and not e.is_term]
    gone = [entry for entry in gone if entry.heading not in cards]
    sections.append(Section("No longer in the game", tuple(map(_withdrawn, gone))))
    summary = new.summary if new.summary != old.summary else ""
    return evolve(new, summary=summary, sections=tuple(s for s in sections if s.entries))


def _cards(variant: Game, base: Game) -> Iterator[str]:
    new, old = (Counter({f.name: f.count for f in game.rules.faces}) for game in (variant, base))
    for verb, cards in (("Add", new - old), ("Take out", old - new)):
        if cards:
            lots = [f"{count} {name} card{'s' * (count != 1)}" for name, count in cards.items()]
            yield f"{verb} {listing(lots)}."


def _changed(old: Entry | None, new: Entry) -> Entry | None:
    if old is None:
        return evolve(new, mark="new")
    if new.table and old.table:
        table = _changed_rows(old.table, new.table)
        lines = new.lines if new.lines != old.lines else ()
        remark = new.remark if new.remark != old.remark else ""
        names = {row[0] for row in new.table.rows}
        gone = [row[0] for row in old.table.rows if row[0] not in names]
        if gone and not new.key.startswith("cards "):
            lines += (f"No longer in the game: {listing(gone)}.",)
        is_same = not (table or lines or remark)
        return None if is_same else evolve(new, table=table, lines=lines, remark=remark)
    if new.key == "brief" and new.steps[: len(old.steps)] == old.steps:
        return evolve(new, steps=new.steps[len(old.steps) :]) if new != old else None
    if new.key == "components":
        # The cards to add are listed already.
        lines = tuple(line for line in new.lines if line not in old.lines and " marker" in line)
        return evolve(new, lines=lines) if lines else None
    return None if new == old else evolve(new, mark="changed")


def _changed_rows(old: Table, new: Table) -> Table | None:
    def cells(table: Table, row: tuple[str, ...]) -> list[tuple[str, str]]:
        return [(title, cell) for title, cell in zip(table.titles, row, strict=True) if cell]

    before = [cells(old, row) for row in old.rows]
    rows = tuple(row for row in new.rows if cells(new, row) not in before)
    return Table(new.titles, rows) if rows else None


def _withdrawn(entry: Entry) -> Entry:
    if entry.heading and not entry.key.startswith(("trigger", "instead")):
        return Entry(entry.key, lines=(f"{entry.heading}.",))
    said = " ".join([*entry.lines, *(step.text for step in entry.steps)])
    return Entry(entry.key, lines=(f"The rule \u201c{said}\u201d",))
