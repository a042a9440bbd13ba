"""`rulesrun balance`: a verdict on a game, and on its variants."""

from __future__ import annotations

import argparse
import re

from rulesrun.cli import common, studies, versions
from rulesrun.cli.study_files import check_outputs
from rulesrun.lab.verdict.inquiry import Inquiry
from rulesrun.lab.verdict.pace import STEPS
from rulesrun.lab.verdict.report import verdict_of
from rulesrun.terminal.verdict_report import show_verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("base", metavar="FILE", help="a rules file, or a bundled game's name")
    add("variants", nargs="*", metavar="VARIANT", help="games to set against it")
    versions.add_sweep_flag(parser)
    studies.add_thinking_flags(parser)
    add("--cost", metavar="COLUMN", help="the column of the cards' costs, if not called `cost`")
    add("--pace", type=_pace, action="extend", default=[], metavar="STEP=SECONDS",
        help=f"how long people take, like choice=20; steps are {', '.join(STEPS)}")  # fmt: skip
    studies.add_report_flags(parser)
    # The inquiry seats its own bots.
    parser.set_defaults(seats=["random"])


def run(args: argparse.Namespace) -> int:
    if args.sweep and args.variants:
        raise common.bad_call("Give either variants to compare with, or `--sweep`.")
    compared = versions.versions_of(common.load_game(args.base, args), args)
    check_outputs(compared, None, args.report)
    inquiry = Inquiry(compared, args.bot, args.effort, args.seed, dict(args.pace), args.cost)
    with studies.running(inquiry) as progress:
        inquiry.run(studies.jobs(args), args.scheduler, progress)
    data = verdict_of(inquiry)
    page = args.report if data["games"] else None
    try:
        studies.write_page(data, page)
    finally:
        studies.print_report(data, args, show_verdict)
    studies.tell_written(page)
    cover = "The verdict rests on the games that had finished."
    return studies.exit_status(inquiry, [data, *data["variants"]], inquiry.failed_duels, cover)


def _pace(text: str) -> list[tuple[str, float]]:
    found = []
    for part in re.split(r",(?![0-9])", text):
        name, _, seconds = (word.strip() for word in part.lower().partition("="))
        if name not in STEPS or not re.fullmatch(r"[0-9]{1,5}([.,][0-9]+)?", seconds):
            raise argparse.ArgumentTypeError(
                f"write STEP=SECONDS, like choice=20, not {part!r}; steps are {', '.join(STEPS)}"
            )
        found.append((name, float(seconds.replace(",", "."))))
    return found
