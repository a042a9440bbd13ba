"""What the commands of the lab share: their flags, the run, and its files."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from importlib import resources
from types import FrameType

from rulesrun.api.game import Game
from rulesrun.cli import common
from rulesrun.cli.study_files import check_outputs, writing
from rulesrun.lab import html_report
from rulesrun.lab.session import OnProgress, Session
from rulesrun.lab.spreadsheet import Spreadsheet
from rulesrun.lab.study import DEFAULT_GAMES, Study
from rulesrun.lab.wording import Data, counted
from rulesrun.lab.workers import usable_cores
from rulesrun.syntax.diagnostics import printable
from rulesrun.terminal.lab_text import progress_bar
from rulesrun.terminal.output import print_json

_FAILURES_SHOWN = 3
_MOST_EFFORT = 1000


class _NothingPlayed(Exception):
    """Leaves the last run's files as they are."""


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--games", type=common.positive, default=DEFAULT_GAMES, metavar="N",
        help="how many games to play (default: %(default)s)")  # fmt: skip
    add("--seats", type=_bots, default=["random"], metavar="BOTS",
        help="random (the default), greedy, smart, smart:50 or module:Class; "
        "a list with commas, whose last bot fills the other seats")  # fmt: skip
    add("--csv", metavar="OUT.csv", help="write a row for each game")
    add_report_flags(parser)


def add_report_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="print every row of long tables")
    parser.add_argument("--report", metavar="OUT.html", help="write a page with charts")
    add_run_flags(parser)


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    common.add_game_flags(parser)
    add("--seed", type=whole, default=0, metavar="N", help="another number gives other games")
    add("--json", action="store_true", help="print the figures as JSON")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=common.positive, metavar="N",
                       help="how many processes to use (default: one for each core)")  # fmt: skip
    where.add_argument("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")


def add_thinking_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--effort", type=_effort, default=1, metavar="N",
        help="play N times as many games: 4 halves the intervals, 0.2 is a quick look")  # fmt: skip
    add("--bot", type=str.strip, metavar="BOT",
        help="the bot in every seat (default: the best expert there is time for)")  # fmt: skip


def _effort(text: str) -> float:
    if (
        not re.fullmatch(r"[0-9]{0,4}[.,]?[0-9]{1,2}", text)
        or not 0 < (effort := float(text.replace(",", "."))) <= _MOST_EFFORT
    ):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0.01 to {_MOST_EFFORT}")
    return effort


def whole(text: str) -> int:
    if not text.isascii() or not text.isdigit() or len(text) > 12:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of up to 12 digits")
    return int(text)


def load_for_seats(file: str, args: argparse.Namespace) -> Game:
    """Without `--players`, more bots than the game usually has ask for a larger table."""
    game = common.load_game(file, args)
    if not args.players and game.players < len(args.seats) <= max(game.player_counts):
        return game.with_settings(len(args.seats))
    return game


def conduct(
    study: Study,
    args: argparse.Namespace,
    summarise: Callable[[Study], Data],
    show: Callable[[Data, bool], None],
) -> int:
    check_outputs(study.versions, args.csv, args.report)
    with contextlib.suppress(_NothingPlayed), contextlib.ExitStack() as draft:
        sheet = None
        if args.csv:
            # The byte order mark is how Excel knows UTF-8.
            sheet = Spreadsheet(draft.enter_context(writing(args.csv, "utf-8-sig")), study.versions)
        with running(study) as progress:
            study.run(jobs(args), args.scheduler, progress, sheet.add if sheet else None)
        data = summarise(study)
        try:
            if study.interruption and not data["games"]:
                raise _NothingPlayed
            draft.close()
            write_page(data, args.report)
        finally:
            print_report(data, args, show)
        tell_written(args.csv, args.report)
    reports = data.get("versions", [data])
    cover = f"The figures cover the first {counted(data['games'], 'game')}."
    return exit_status(study, reports, study.skill.failed, cover)


def jobs(args: argparse.Namespace) -> int:
    return int(args.jobs or usable_cores())


@contextlib.contextmanager
def running(session: Session) -> Iterator[OnProgress | None]:
    with (
        _stopping_on_interrupt(session),
        # What a user's bot prints must not end up among the results.
        contextlib.redirect_stdout(sys.stderr),
        progress_bar() as progress,
    ):
        yield progress


def write_page(data: Data, path: str | None) -> None:
    if path:
        _import_matplotlib_unconfigured()
        page = html_report(data)
        with writing(path, "utf-8") as file:
            file.write(page)


def print_report(data: Data, args: argparse.Namespace, show: Callable[[Data, bool], None]) -> None:
    if args.json:
        print_json(data)
    else:
        show(data, args.all)
    sys.stdout.flush()


def tell_written(*paths: str | None) -> None:
    for path in filter(None, paths):
        print(f"Wrote {printable(path)}", file=sys.stderr)


def exit_status(session: Session, reports: list[Data], also_failed: int, cover: str) -> int:
    """Tells of failed games first. `cover` says what the figures rest on if it ended early."""
    failures = [failure for report in reports for failure in report["failures"]]
    _tell_failures(failures, also_failed + sum(report["failed"] for report in reports))
    if session.interruption:
        print(f"{session.interruption} {cover}", file=sys.stderr)
        return 130 if session.stop.is_set() else 2
    causes = {failure["cause"] for failure in failures}
    return 2 if causes == {"bot"} else 1 if causes else 0


def _import_matplotlib_unconfigured() -> None:
    """Loading can fail on the user's settings, but a matplotlibrc in the current folder hides them.

    The lab can't do this, since a Python caller's own charts need those settings.
    """
    os.environ.pop("MPLBACKEND", None)
    with contextlib.chdir(str(resources.files("rulesrun.lab"))):
        importlib.import_module("matplotlib")


def _bots(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if not all(names):
        raise argparse.ArgumentTypeError(f"write bots with commas, like smart,random, not {text!r}")
    if "you" in map(str.lower, names):
        raise argparse.ArgumentTypeError("only bots play here; to play yourself: rulesrun FILE")
    return names


@contextlib.contextmanager
def _stopping_on_interrupt(session: Session) -> Iterator[None]:
    """The first Ctrl-C ends the run, with the figures so far. A second one ends the command."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        if session.stop.is_set():
            raise KeyboardInterrupt
        session.interrupt()

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _tell_failures(failures: list[Data], count: int) -> None:
    """One game for each different message."""
    by_message: dict[str, list[Data]] = {}
    for failure in failures:
        by_message.setdefault(failure["message"].partition("\n")[0], []).append(failure)
    for first, *others in list(by_message.values())[:_FAILURES_SHOWN]:
        lines = [*first["message"].split("\n"), f"  seed {first['seed']}: {first['command']}"]
        if seeds := sorted({other["seed"] for other in others} - {first["seed"]}):
            lines.append(f"  also seeds: {', '.join(map(str, seeds))}")
        print("\n" + "\n".join(map(printable, lines)), file=sys.stderr)
    if failures:
        print(f"\n{counted(count, 'game')} failed.", file=sys.stderr)
