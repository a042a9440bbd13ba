"""Stepping through a saved game at a terminal."""

from __future__ import annotations

import contextlib

from rulesrun.api import notes
from rulesrun.api.match import Match
from rulesrun.api.saved import SavedGame
from rulesrun.syntax.diagnostics import RulesError
from rulesrun.terminal import narration
from rulesrun.terminal.keyboard import read_line
from rulesrun.terminal.output import report
from rulesrun.terminal.screen import Screen
from rulesrun.wording.words import Viewer

_HELP = "Enter: next. Also: back, a step's number, end, play (on from here), quit."


def step_through(game: SavedGame, viewer: Viewer, in_full: bool) -> int | None:
    """The number of moves to play on from, or None to leave."""
    screen = Screen(game.match.game, game.seats, in_full)
    screen.show(screen.banner(narration.opening(game.match, game.seats)))
    screen.note(_HELP, "dim")
    steps = _steps(game.match, viewer)
    noted: dict[int, list[notes.PlacedNote]] = {}
    for note in notes.in_saved_game(game):
        told = (at for at, (_, start) in enumerate(steps) if start < note.entry)
        noted.setdefault(max(told, default=0), []).append(note)
    if noted:
        screen.note(
            "This game has notes. Type note for the next, or see them with --browser.", "yellow"
        )
    last, step, shown = len(steps) - 1, 0, -1
    while True:
        if step != shown:
            _show(screen, game, viewer, steps, step)
            for line in (line for note in noted.get(step, ()) for line in note.lines):
                screen.note(line, "bold yellow")
            shown = step
        try:
            word = read_line(f"step {step} of {last}> ").lower()
        except EOFError:
            word = "quit"
            print()
        is_over = step == last and game.match.state.is_over
        if word in ("q", "quit", "exit") or (not word and is_over):
            return None
        if word in ("p", "play", "resume"):
            if not is_over:
                return steps[step][0]
            screen.note("The game is over. Go back to play on from an earlier step.", "yellow")
        elif word in ("", "n", "next"):
            if step == last:
                screen.note("The saved game stops here. Type play or quit.", "yellow")
            step = min(step + 1, last)
        elif word in ("note", "notes") and noted:
            step, shown = min((at for at in noted if at > step), default=min(noted)), -1
        elif word in ("b", "back"):
            step = max(step - 1, 0)
        elif word in ("e", "end"):
            step = last
        elif word.isdecimal() and len(word) < 10 and int(word) <= last:
            step = int(word)
        else:
            screen.note(_HELP, "yellow")


def _steps(whole: Match, viewer: Viewer) -> list[tuple[int, int]]:
    """For each step: the moves made, and where its news starts in the log.

    A move that tells the viewer nothing is no step, or the steps would show who declined to react.
    """
    match = Match(whole.game, whole.seed)
    steps = [(0, 0)]
    for count, (seat, label) in enumerate(whole.moves, 1):
        start = len(match.state.log)
        with contextlib.suppress(RulesError):
            match.play(seat, label)
        if match.state.events(viewer, start) or match.state.is_over:
            steps.append((count, start))
    steps[-1] = len(whole.moves), steps[-1][1]
    return steps


def _show(
    screen: Screen, game: SavedGame, viewer: Viewer, steps: list[tuple[int, int]], step: int
) -> None:
    count, start = steps[step]
    is_last = step == len(steps) - 1
    state = (game.match if is_last else game.match.rewound(count)).state
    view = state.view(viewer).to_dict()
    # A step is never blank, even if all that it did was housekeeping.
    lines = screen.teller.lines(state, viewer, start)
    lines = lines or narration.Teller(game.match.game, True).lines(state, viewer, start)
    screen.show(*screen.news(lines), screen.table(view, view["seat"]))
    if is_last and game.fault:
        report(game.fault.diagnostics)
    elif state.is_over:
        screen.show(screen.result(state))
