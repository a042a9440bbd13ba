"""`rulesrun compare`: what a variant, or another value of an option, changes."""

from __future__ import annotations

import argparse

from rulesrun.cli import common, studies, versions
from rulesrun.lab.comparison import compare_versions
from rulesrun.lab.study import Study
from rulesrun.terminal import balance_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("base", metavar="BASE", help="a rules file, or a bundled game's name")
    parser.add_argument("variants", nargs="*", metavar="VARIANT", help="games to set against it")
    versions.add_sweep_flag(parser)
    studies.add_flags(parser)


def run(args: argparse.Namespace) -> int:
    if bool(args.sweep) == bool(args.variants):
        raise common.bad_call(
            "Give either variants to compare with, or `--sweep`.",
            "Write: rulesrun compare BASE VARIANT, or: rulesrun compare BASE --sweep OPTION=1..3",
        )
    base = studies.load_for_seats(args.base, args)
    study = Study(versions.versions_of(base, args), args.games, args.seed)
    return studies.conduct(study, args, compare_versions, balance_report.show_comparison)
