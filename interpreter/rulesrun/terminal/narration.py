"""A game told as plain lines or as JSON lines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulesrun.api.game import Game
from rulesrun.api.match import Match
from rulesrun.api.notes import PlacedNote
from rulesrun.api.result import Result, result_of
from rulesrun.api.state import State
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError, printable
from rulesrun.terminal.output import print_json
from rulesrun.terminal.seated_match import SeatedMatch
from rulesrun.wording.story import HEADINGS, Story
from rulesrun.wording.told import Line
from rulesrun.wording.words import Viewer, listing, player_name

Event = dict[str, Any]


def opening(match: Match, seats: Sequence[str]) -> Event:
    game = match.game
    who = ", ".join(f"{player_name(seat)} {name}" for seat, name in enumerate(seats))
    options = [f"{name} = {plain(value)}" for name, value in game.options.items()]
    settings = ", ".join([counted(game.players, "player"), *options, f"seed {match.seed}"])
    return {
        "kind": "start",
        "player": None,
        "text": f"{game.title}\n{settings}\n{who}",
        "title": game.title,
        "players": game.players,
        "options": game.options,
        "seed": match.seed,
        "seats": list(seats),
    }


def ending(state: State) -> Event:
    view = state.view(None).to_dict()
    scores, winners = view["scores"], view["winners"]
    names = listing([player_name(seat) for seat in winners])
    if state.is_unfinished:
        verdict = (
            f"The game is unfinished: it was stopped after {limits.DECISIONS:,} decisions, "
            "so nobody wins."
        )
    elif state.is_draw:
        verdict = "The game is a draw."
    elif winners[1:] and winners in (view.get("teams") or ()):
        verdict = f"{names} win."
    elif len(winners) > 1:
        verdict = f"{names} share the win."
    else:
        verdict = f"{names or 'Nobody'} wins."
    lines = [verdict]
    if scores and state.game.rules.score:
        teams = view.get("teams") or ()
        if not teams or any(scores[seat] != scores[team[0]] for team in teams for seat in team):
            teams = [[seat] for seat in range(len(scores))]
        points = ", ".join(f"{listing([*map(player_name, t)])} {scores[t[0]]}" for t in teams)
        lines.insert(0, f"Scores: {points}")
    return {
        "kind": "end",
        "player": None,
        "text": "\n".join(lines),
        "scores": scores,
        "winners": winners,
        "is_unfinished": state.is_unfinished,
    }


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def plain(value: object) -> str:
    """A value as the rules would write it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "nothing" if value is None else str(value)


class Teller:
    """Turns stretches of a log into lines for one viewer: briefly, or with every step."""

    def __init__(self, game: Game, in_full: bool) -> None:
        self._rules = game.rules
        self._in_full = in_full
        self._stories: dict[Viewer, Story] = {}

    def lines(
        self, state: State, viewer: Viewer, start: int = 0, end: int | None = None
    ) -> list[Line]:
        if viewer not in self._stories:
            self._stories[viewer] = Story(self._rules, viewer)
        story = self._stories[viewer]
        if self._in_full:
            return story.every_step(state.log, start, end)
        lines = story.lines(state.log, start, end)
        is_the_end = state.is_over and end in (None, len(state.log))
        return lines[:-1] if is_the_end and lines and lines[-1].kind == "phase" else lines


class Narrator:
    """Prints each event once, as one viewer was told it."""

    def __init__(self, game: Game, viewer: Viewer, as_json: bool, in_full: bool) -> None:
        self._teller = Teller(game, in_full)
        self._viewer = viewer
        self._as_json = as_json
        self._told = self._looked = 0
        self._is_in_a_block = True

    def catch_up(self, state: State, end: int | None = None) -> None:
        """Tells the log up to entry `end`, or all of it."""
        end = len(state.log) if end is None else end
        if self._as_json:
            for event in state.log[self._told : end]:
                if event.is_told_to(self._viewer):
                    print_json(event.to_dict(self._viewer))
        else:
            self._print(self._teller.lines(state, self._viewer, self._told, end))
        self._told = end

    def keep_up(self, state: State) -> None:
        """Tells the turns and phases that are over. What is under way may yet be told shorter."""
        log, start = state.log, max(self._looked, self._told + 1)
        self._looked = len(log)
        if self._as_json:
            self.catch_up(state)
        elif heads := [at for at in range(start, len(log)) if log[at].kind in HEADINGS]:
            self._print(self._teller.lines(state, self._viewer, self._told, heads[-1] + 1)[:-1])
            self._told = heads[-1]

    def _print(self, lines: list[Line]) -> None:
        for line in lines:
            if line.kind in HEADINGS or (self._is_in_a_block and not line.is_nested):
                print()
            self._is_in_a_block = line.is_nested
            for words in line.text.split("\n"):
                print("  " * line.is_nested + printable(words))

    def tell_note(self, note: PlacedNote) -> None:
        if self._as_json:
            print_json({"kind": "note", "player": None} | note.to_dict())
        else:
            print(*(printable(f">> {line}") for line in note.lines), sep="\n")

    def tell(self, event: Event) -> None:
        if self._as_json:
            print_json(event)
            return
        if event["kind"] != "start":
            print()
        for line in event["text"].split("\n"):
            print(printable(line))

    def tell_ending(self, state: State) -> None:
        end, result = ending(state), result_of(state)
        if not self._as_json:
            end["text"] = "\n".join([*standings_lines(result), end["text"].rpartition("\n")[2]])
        self.tell(end | result.to_dict())


def standings_lines(result: Result) -> list[str]:
    rows = [row for row in result.standings if row.score is not None or row.how]
    names = [listing([player_name(seat) for seat in row.seats]) for row in rows]
    scores = ["" if row.score is None else str(row.score) for row in rows]
    widths = [max(map(len, column), default=0) for column in (names, scores)]
    lines = [
        f"  {row.place}. {name:{widths[0]}}  {score:>{widths[1]}}  {row.how}".rstrip()
        for row, name, score in zip(rows, names, scores, strict=True)
    ]
    title = "Scores:" if any(scores) else "Standings:"
    return [title] * bool(lines) + lines + [result.tie_break] * bool(result.tie_break)


def narrate_bots(seated: SeatedMatch, narrator: Narrator) -> None:
    state = seated.match.state
    narrator.tell(opening(seated.match, seated.seats))
    try:
        while not state.is_over:
            narrator.keep_up(state)
            seated.play_bot()
    except RulesError:
        narrator.catch_up(state)
        raise
    narrator.catch_up(state)
    narrator.tell_ending(state)
