"""The verdict of `balance` at a terminal."""

from __future__ import annotations

from rulesrun.lab import tables
from rulesrun.lab.verdict import layout
from rulesrun.lab.wording import Data, item_name
from rulesrun.terminal.lab_text import show_heading, show_paragraph, show_table

_CARDS_SHOWN, _CHANGES_SHOWN = 6, 3


def show_verdict(data: Data, shows_all: bool) -> None:
    _show_version(data, shows_all)
    for variant in data["variants"]:
        print()
        show_heading(f"{variant['label']}, against {data['label']}")
        _show_topics(layout.changes(variant, None if shows_all else _CHANGES_SHOWN))
        if shows_all:
            print()
            _show_version(variant, shows_all)
    for table in tables.side_by_side([data, *data["variants"]]):
        show_table(table)
    if data["finished"]:
        print()
        surer = f"For intervals half as wide: --effort {4 * data['effort']:g}"
        show_paragraph(f"{layout.key(data)} {surer}")


def _show_version(data: Data, shows_all: bool) -> None:
    show_heading(data["game"])
    show_paragraph(layout.setting(data))
    print()
    _show_topics(layout.findings(data))
    for table in layout.cards(data, None if shows_all else _CARDS_SHOWN):
        show_table(table)
    if shows_all and data["finished"]:
        more = (*layout.moves(data), *layout.duels(data), *tables.fairness(data))
        for table in (*more, tables.overall(data)):
            show_table(table)
        if data["untried"]:
            print()
            show_paragraph(f"{layout.UNTRIED} {', '.join(map(item_name, data['untried']))}.")


def _show_topics(topics: list[layout.Topic]) -> None:
    width = max(len(title) for title, _ in topics) + 2
    for title, texts in topics:
        for number, text in enumerate(texts):
            show_paragraph(text, ("" if number else title).ljust(width), " " * width)
