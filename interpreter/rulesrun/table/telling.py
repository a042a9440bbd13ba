"""What one page is sent.

A seat gets the catalogue, its own events and its own views. Even their number and grouping must
not show that another player was asked something in private, such as whether to react. So events go
one to a message, and no view is sent while the game rests at another's private question. Someone
who was asked and declined then leaves the very same messages as someone who was never asked.

While another decides whether to react, the news is also kept back, so that an action and its
outcome arrive together.
"""

from __future__ import annotations

import os
from typing import Any

from attrs import asdict

from rulesrun.api import notes
from rulesrun.api.match import Match
from rulesrun.api.result import result_of
from rulesrun.bots.registry import BOT_NAMES
from rulesrun.syntax.diagnostics import Span
from rulesrun.table.hints import hints_for
from rulesrun.table.log import Log
from rulesrun.table.seating import GUEST, YOU
from rulesrun.table.session import Refused, Session
from rulesrun.wording.words import EVERYTHING, Viewer

Data = dict[str, Any]
_LINES_AROUND_A_RULE = 5
_ALL_IS_USUAL = {"notice": None, "is_held": False, "is_paused": False}


class Teller:
    """Remembers what a seat's page has been told, and works out what is new."""

    def __init__(self, session: Session, seat: int | None) -> None:
        self.session = session
        self.seat = seat
        self._story: object = None
        self._log: Log
        self._last: dict[str, Data] = {"table": _ALL_IS_USUAL}
        self._unsent: list[Data] = []

    def news(self, is_pause_public: bool = False) -> list[Data]:
        """`is_pause_public`: whoever was asked in private is about to act for all to see."""
        match, session = self._match(), self.session
        messages = self._changed("game", session.catalogue.data)
        messages += self._changed("seats", {"seats": [c.public() for c in session.chairs]})
        messages += self._changed("table", self._hosts_doings())
        if self._story != self._current_story():
            messages.append(self._story_so_far())
        view = self._view(match)
        events = self._log.news(match.state)
        self._unsent += [{"type": "event", "event": event} for event in events]
        if events:
            self._last.pop("view", None)
        is_private = not (view["waiting_for"] or view["is_over"])
        if is_pause_public or not is_private:
            self._unsent += self._changed("view", view)
        if not is_pause_public and not (is_private and _awaits_reaction(match)):
            messages, self._unsent = messages + self._unsent, []
        return messages

    def _hosts_doings(self) -> Data:
        session = self.session
        return {
            "notice": self._announcement(),
            "is_held": session.is_held,
            "is_paused": session.pauses_bots and any(chair.is_bot for chair in session.chairs),
        }

    def _announcement(self) -> Data | None:
        return None if self.seat is None else self.session.announcements.get(self.seat)

    def _story_so_far(self) -> Data:
        match = self._opening_position()
        view = self._view(match)
        if match is not self._match():
            view["decision"] = None
        self._story = self._current_story()
        self._log = Log(match.game, self._viewer, self._source_of)
        self._last["view"], self._unsent = view, []
        return {"type": "story", "view": view} | self._log.so_far(match.state)

    def _opening_position(self) -> Match:
        """A page that is reloaded while another may react learns no more than one left open."""
        match = self._match()
        if self.seat not in match.waiting_for():
            while match.moves and _awaits_reaction(match):
                match = match.rewound(len(match.moves) - 1)
        return match

    def _changed(self, kind: str, data: Data) -> list[Data]:
        if self._last.get(kind) == data:
            return []
        self._last[kind] = data
        return [{"type": kind, kind: data}]

    def _match(self) -> Match:
        return self.session.match

    def _current_story(self) -> object:
        return self.session.story

    @property
    def _viewer(self) -> Viewer:
        return self.seat

    def _source_of(self, entry: int, span: Span | None) -> Data:
        """A guest is not told an event's place in the log, which counts others' private events."""
        return {}

    def _view(self, match: Match) -> Data:
        seat = self.seat
        state = match.state if seat is None else match.state_of(seat)
        view = dict(state.view(seat).to_dict())
        del view["unseen"]
        if view["decision"] and seat is not None:
            own = {"ticket": self.session.tickets[seat], "open_steps": match.open_steps[seat]}
            view["decision"] = state.with_places(view["decision"]) | own
        return (
            view
            | hints_for(self.session.catalogue.adviser, state, view)
            | {"is_draw": state.is_draw}
            | result_of(state).to_dict()
        )


class HostTeller(Teller):
    """The host may look through any seat's eyes, at every card, and at the past."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, None)
        self.sees_all = False
        # Whether to move to whichever of the host's own seats is asked.
        self.follows = True
        self.present: set[int] = set()
        self.trouble = ""
        self._past: tuple[object, int, Match] | None = None

    @property
    def moment(self) -> int | None:
        """How many moves into the game the host is looking; None for the present."""
        return self._past[1] if self._past and self._past[0] is self.session.story else None

    def look_back(self, count: int | None) -> None:
        session = self.session
        self._past = None if count is None else (session.story, count, session.position(count))

    def news(self, is_pause_public: bool = False) -> list[Data]:
        self._pick_seat()
        return self._changed("host", self._controls()) + super().news(is_pause_public)

    def rule_behind(self, entry: int) -> Data:
        log = self._match().state.log
        span = log[entry].span if 0 <= entry < len(log) else None
        if span is None:
            raise Refused("No line of the rules caused that.")
        first = max(1, span.line - _LINES_AROUND_A_RULE)
        lines = span.source.text.split("\n")[first - 1 : span.line + _LINES_AROUND_A_RULE]
        rule = {"file": span.source.path, "line": span.line, "first": first, "lines": lines}
        return {"type": "rule", "rule": rule | {"text": log[entry].to_dict(self._viewer)["text"]}}

    @property
    def _viewer(self) -> Viewer:
        return EVERYTHING if self.sees_all else self.seat

    def _pick_seat(self) -> None:
        chairs = self.session.chairs
        self.follows |= self.seat is not None and self.seat >= len(chairs)
        if self.follows:
            own = [seat for seat, chair in enumerate(chairs) if chair.kind == YOU]
            asked = [seat for seat in self._match().waiting_for() if seat in own]
            choices = asked or own
            if self.seat not in choices:
                self.seat = choices[0] if choices else None

    def _match(self) -> Match:
        return self._past[2] if self._past and self.moment is not None else self.session.match

    def _announcement(self) -> None:
        return None

    def _opening_position(self) -> Match:
        return self._match()

    def _current_story(self) -> object:
        return self.session.story, self.seat, self.sees_all, self.moment

    def _source_of(self, entry: int, span: Span | None) -> Data:
        rule = span and f"{os.path.basename(span.source.path)}:{span.line}"
        return {"entry": entry, "rule": rule}

    def _view(self, match: Match) -> Data:
        view, seat = super()._view(match), self.seat
        if self.moment is not None or (seat is not None and self.session.chairs[seat].is_bot):
            view["decision"] = None
        if self.sees_all:
            whole = match.state.view(EVERYTHING).to_dict()
            # While all decide at once, only the seat's own view has its choices so far.
            view["zones"] = [
                own if view["is_simultaneous"] and own["owner"] == seat and all(own["cards"]) else z
                for own, z in zip(view["zones"], whole["zones"], strict=True)
            ]
            view |= {"scores": whole["scores"], "waiting_for": match.waiting_for()}
        return view

    def _revision(self) -> Data | None:
        """What the saved rules would do to the game."""
        replay = self.session.revision
        if replay is None:
            return None
        if replay.is_whole:
            return {"moves": None, "reason": "some cards would be in other places"}
        return {"moves": replay.count, "reason": replay.obstacle}

    def _controls(self) -> Data:
        session, latest = self.session, self.session.latest
        moves = session.moves
        return {
            "file": os.path.basename(session.path),
            "seed": str(session.match.seed),
            "player_counts": list(latest.player_counts),
            "options": [
                {"name": option.name, "usual": option.shown, "bounds": option.bounds}
                for option in latest.rules.options.values()
            ],
            # The page fills new seats with the last.
            "bots": (*latest.strategies, *BOT_NAMES),
            "seats": [
                {
                    "kind": chair.kind,
                    "secret": chair.secret if chair.kind == GUEST else None,
                    "is_present": seat in self.present,
                }
                for seat, chair in enumerate(session.chairs)
            ],
            "follows": self.follows,
            "sees_all": self.sees_all,
            "is_paused": session.pauses_bots,
            "can_redo": bool(session.undone),
            "revision": self._revision(),
            "moves": len(moves),
            "moment": self.moment,
            "last_move": moves[self.moment - 1] if self.moment and self.sees_all else None,
            "notice": session.notice,
            "notes": [
                asdict(note) | {"heading": note.heading}
                for note in notes.placed(session.notes, session.match)
            ],
            "longest_note": notes.LONGEST,
            "trouble": self.trouble,
            "problems": [str(problem) for problem in session.problems],
            "fault": [str(problem) for problem in session.fault],
            "image_problems": session.catalogue.image_problems,
        }


def _awaits_reaction(match: Match) -> bool:
    return match.state.kind_of_decision == "reaction"
