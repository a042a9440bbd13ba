"""People playing at a terminal."""

from __future__ import annotations

import os

from rich.console import RenderableType

from rulesrun.api import saved
from rulesrun.api.advice import Adviser
from rulesrun.bots.registry import make_bot
from rulesrun.bots.seat import Seat
from rulesrun.shell import command_line
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, UsageError, did_you_mean
from rulesrun.table.hints import combo_hints
from rulesrun.terminal import answers, narration, teaching
from rulesrun.terminal.hot_seat import HotSeat
from rulesrun.terminal.keyboard import is_at_terminal, read_line
from rulesrun.terminal.screen import Data, Screen, grid, text
from rulesrun.terminal.seated_match import SeatedMatch, usual_bot
from rulesrun.wording.story import HEADINGS
from rulesrun.wording.told import Line
from rulesrun.wording.words import EVERYTHING, Viewer, player_name

COMMANDS = {
    "how": "how to play: the goal, the steps, and what each thing is for",
    "undo": "take back your last answer",
    "hint": "what a bot would do, knowing only what you know",
    "table": "the whole table and every choice, with nothing left out",
    "cards": "every card in the game",
    "log": "all that has happened",
    "rules": "the rules file",
    "save": "`save FILE` saves now, and after every move from now on",
    "help": "this list",
    "quit": "leave; so do Ctrl-C and Ctrl-D",
}
_SHORT = {"u": "undo", "?": "help", "h": "help", "q": "quit", "exit": "quit"}
_ANSWERS = {
    "2": "choose by number",
    "a name": "or by name; its beginning is enough",
    "1 1 3": "several at once, where you choose several; names go between commas",
    "Enter": "take the only choice",
}


class _Undo(Exception):
    pass


class Dialogue:
    def __init__(
        self, seated: SeatedMatch, shows_all: bool, in_full: bool, command: str | None
    ) -> None:
        self._seated = seated
        self._shows_all = shows_all
        self._command = command
        self._screen = Screen(seated.game, seated.seats, in_full)
        self._adviser = Adviser(seated.game)
        has_secrets = len(seated.people) > 1 and not shows_all
        self._hot_seat = HotSeat(seated, self._screen, self._wait) if has_secrets else None
        match = seated.match
        # How many moves had been made before each answer that can be undone.
        self._answers = [i for i, (seat, _) in enumerate(match.moves) if seat in seated.people]
        # How much of the log each viewer has read.
        self._told: dict[Viewer, int] = {}
        self._news_from = self._recent() if match.moves else 0

    def run(self, is_new_file: bool) -> int:
        screen, seated = self._screen, self._seated
        try:
            if is_new_file:
                self._claim_file()
            seated.save()
            screen.show(screen.banner(narration.opening(seated.match, seated.seats)))
            if not seated.match.moves:
                screen.show(*teaching.introduction(seated.game.guide))
                screen.console.line()
            screen.note("Type a number or a name. Also: how, help, undo, hint, save, quit.", "dim")
            while True:
                try:
                    if not self._step():
                        break
                except _Undo:
                    self._undo()
        except (EOFError, KeyboardInterrupt) as leaving:
            self._say_goodbye()
            return 130 if isinstance(leaving, KeyboardInterrupt) else 0
        except RulesError as error:
            if not isinstance(error, UsageError):
                self._tell_everyone()
            raise
        self._tell_everyone()
        state = seated.match.state
        viewer = self._viewer(None if len(seated.people) > 1 else seated.people[0])
        view = state.view(viewer).to_dict()
        screen.show(screen.table(view, view["seat"]), screen.result(state))
        self._say_how_to_return()
        return 0

    def _step(self) -> bool:
        """Plays on to a person's next answer. False once the game is over."""
        seated, hot_seat = self._seated, self._hot_seat
        if seated.is_bot_to_move:
            # No name: that a bot is thinking could tell that it holds a reaction.
            with self._screen.console.status(text("The others are playing", "dim")):
                while seated.is_bot_to_move:
                    seated.play_bot()
        state = seated.match.state
        if state.is_over:
            if hot_seat:
                hot_seat.make_calls()
            return False
        seat, moves = state.current_player, state.legal_moves()
        decision = state.view(seat).to_dict()["decision"]
        if len(moves) == 1 and answers.is_part_way(decision):
            seated.play(moves[0])
            return True
        if hot_seat and decision["kind"] != "reaction":
            hot_seat.make_calls()
        elif hot_seat and not hot_seat.wants_to_react(seat):
            seated.play(next(move for move in moves if move.action is None))
            return True
        is_new_holder = hot_seat is not None and hot_seat.hand_to(seat)
        is_same_choice = self._answers and self._told.get(self._viewer(seat)) == len(state.log)
        is_same_choice = is_same_choice and (
            answers.is_part_way(decision) or not state.is_simultaneous
        )
        self._show(seat, with_table=is_new_holder or not is_same_choice)
        self._ask(seat)
        return True

    def _viewer(self, seat: int | None) -> Viewer:
        return EVERYTHING if self._shows_all else seat

    def _news(self, viewer: Viewer) -> list[Line]:
        state = self._seated.match.state
        start, self._told[viewer] = self._told.get(viewer, self._news_from), len(state.log)
        return self._screen.teller.lines(state, viewer, start)

    def _recent(self) -> int:
        """Where the turn or phase under way began."""
        log = self._seated.match.state.log
        return max((i for i, e in enumerate(log) if e.kind in HEADINGS), default=0)

    def _show(self, seat: int, with_table: bool = True, in_full: bool = False) -> None:
        screen, state = self._screen, self._seated.match.state
        events = self._news(self._viewer(seat))
        view = state.view(seat).to_dict()
        parts: list[RenderableType] = screen.question(view, self._hints(view), in_full)
        if with_table:
            whole = state.view(EVERYTHING).to_dict() if self._shows_all else view
            parts.insert(0, screen.table(whole, seat, in_full))
        # Stop at an announcement that would scroll away unread.
        said = [i for i, event in enumerate(events) if event.kind == "say"]
        if said and self._answers and is_at_terminal() and not self._hot_seat:
            below = screen.height_of(*screen.news(events[said[0] :]), *parts)
            heads = [i for i, event in enumerate(events) if event.kind == "phase"]
            if below >= screen.console.height and heads and heads[-1] > said[0]:
                cut = next(i for i in heads if i > said[0])
                screen.show(*screen.news(events[:cut]))
                self._wait("Press Enter to go on> ")
                events = events[cut:]
        screen.show(*screen.news(events), *parts)

    def _hints(self, view: Data) -> list[Data]:
        state = self._seated.match.state
        placed = view | {"decision": state.with_places(view["decision"])}
        hints = combo_hints(self._adviser, state, placed)
        return [hint for hint in hints if "label" in hint] or hints

    def _ask(self, seat: int) -> None:
        seated, state = self._seated, self._seated.match.state
        while True:
            line = read_line(f"{player_name(seat)}> ")
            is_command = line.startswith("/") or not answers.names_a_move(line, state)
            if is_command and self._obey(line, seat):
                continue
            try:
                moves = answers.read_moves(line, state)
            except answers.NotUnderstood as problem:
                is_lost = "Did you mean" not in str(problem)
                hint = did_you_mean(line[:60], COMMANDS) if is_lost else ""
                self._screen.note(f"{problem} {hint}".strip(), "yellow")
                continue
            self._answers.append(len(seated.match.moves))
            for move in moves:
                seated.play(move)
            return

    def _wait(self, prompt: str) -> str:
        """Reads a line where nobody in particular is asked, so commands show nothing private."""
        while self._obey(line := read_line(prompt), None):
            pass
        return line

    def _obey(self, line: str, seat: int | None) -> bool:
        """Carries out the line, if it is a command."""
        word, _, rest = line.removeprefix("/").partition(" ")
        word = _SHORT.get(word.lower(), word.lower())
        if word not in COMMANDS or (rest and word != "save"):
            return False
        screen, seated = self._screen, self._seated
        state = seated.match.state
        if word == "quit":
            raise EOFError
        if word == "undo" and self._answers:
            raise _Undo
        if word == "undo":
            screen.note("There is nothing to undo yet.", "yellow")
        elif word == "help":
            rows = grid("bold cyan", "")
            for typed, meaning in (_ANSWERS | COMMANDS).items():
                rows.add_row(text(f"  {typed}"), text(meaning))
            screen.show(rows)
        elif word == "how":
            guide = seated.game.guide
            screen.show(*teaching.introduction(guide), *teaching.notes(guide))
        elif word == "cards":
            screen.show(screen.card_list())
        elif word == "rules":
            for source in seated.game.sources.texts.values():
                for rule in source.expandtabs(4).splitlines():
                    screen.note(rule)
        elif word == "save":
            self._save(rest.strip().strip("\"'"))
        elif seat is None:
            screen.note(f"`{word}` works when you are asked to choose.", "yellow")
        elif word == "hint":
            bot = make_bot(usual_bot(), seated.match.seed, seat, is_hurried=True)
            screen.note(f"The {usual_bot()} bot would choose: {bot.choose(Seat(state))}")
        elif word == "table":
            self._show(seat, in_full=True)
        else:
            screen.show(*screen.news(screen.teller.lines(state, self._viewer(seat))))
            self._show(seat)
        return True

    def _undo(self) -> None:
        self._seated.rewind(self._answers.pop())
        self._told.clear()
        self._news_from = len(self._seated.match.state.log)
        if self._hot_seat:
            self._hot_seat.start_afresh()
        self._screen.note("Undone.", "yellow")

    def _save(self, path: str) -> None:
        seated = self._seated
        path = os.path.expanduser(path) or seated.save_path or ""
        if not path:
            self._screen.note("Say where, like: save game.json", "yellow")
        elif path == seated.save_path or self._may_replace(path):
            try:
                seated.save_as(path)
                self._screen.note(f"Saved in {path}, and kept up to date from now on.")
            except UsageError as error:
                problem = error.diagnostics[0]
                self._screen.note(f"{problem.message} {problem.hint}", "yellow")

    def _claim_file(self) -> None:
        """A new game under an old name would wipe out the game that its player means to resume."""
        seated = self._seated
        if path := seated.save_path:
            seated.save_path = None
            if not self._may_replace(path):
                hint = f"To go on with it: {command_line('replay', path, '--resume')}"
                raise UsageError(Diagnostic(f"`{path}` was left as it is.", None, hint))
            seated.save_path = path

    def _may_replace(self, path: str) -> bool:
        if not saved.is_saved_game(path) or not is_at_terminal():
            return True
        self._screen.note("That file holds a saved game. It would be kept under another name.")
        answer = read_line("Replace it? (y/n)> ")
        return answer.lower() in ("y", "yes")

    def _tell_everyone(self) -> None:
        if self._hot_seat:
            self._hot_seat.show_everyone()
        elif self._told or self._seated.match.state.is_over:
            self._screen.show(*self._screen.news(self._news(self._viewer(self._seated.people[0]))))

    def _say_goodbye(self) -> None:
        if self._hot_seat and self._hot_seat.holder is not None:
            self._screen.wipe()
        self._screen.console.line()
        self._screen.note("You left before the end.")
        self._say_how_to_return()

    def _say_how_to_return(self) -> None:
        seated = self._seated
        seated.finish_saving()
        if path := seated.save_path:
            is_over = seated.match.state.is_over
            command = command_line("replay", path, *(() if is_over else ("--resume",)))
            self._screen.note(f"{'To see it again' if is_over else 'To go on'}: {command}", "dim")
        elif self._command:
            self._screen.note(f"The same deal again: {self._command}", "dim")
