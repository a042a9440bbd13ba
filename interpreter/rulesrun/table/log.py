"""One page's log: each event, and the story that the events add up to."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rulesrun.api.game import Game
from rulesrun.api.state import State
from rulesrun.syntax.diagnostics import Span
from rulesrun.wording.story import Story, with_asides
from rulesrun.wording.told import Line
from rulesrun.wording.words import Viewer

Data = dict[str, Any]


class Log:
    """`source_of` gives more fields for an event, from its place in the log and in the rules."""

    def __init__(
        self, game: Game, viewer: Viewer, source_of: Callable[[int, Span | None], Data]
    ) -> None:
        self._story = Story(game.rules, viewer)
        self._viewer = viewer
        self._source_of = source_of
        self._read = 0
        # From an event's place in the whole log to its place among those that this page has.
        self._places: dict[int, int] = {}

    def so_far(self, state: State) -> Data:
        events = list(self._unread(state).values())
        return {"events": events, "lines": self._lines(self._story.so_far(state.log))}

    def news(self, state: State) -> list[Data]:
        """Each event also says how the end of the story is now `retold`."""
        events = self._unread(state)
        for entry, event in events.items():
            dropped, lines = self._story.add(state.log, entry)
            event["retold"] = {"dropped": dropped, "lines": self._lines(lines)}
        return list(events.values())

    def _unread(self, state: State) -> dict[int, Data]:
        start, self._read = self._read, len(state.log)
        events = {}
        for entry, event in enumerate(state.log[start:], start):
            if event.is_told_to(self._viewer):
                self._places[entry] = len(self._places)
                events[entry] = with_asides(event, self._viewer) | self._source_of(
                    entry, event.span
                )
        return events

    def _lines(self, lines: list[Line]) -> list[Data]:
        return [
            {"kind": x.kind, "text": x.text, "is_nested": x.is_nested, "at": self._places[x.entry]}
            for x in lines
        ]
