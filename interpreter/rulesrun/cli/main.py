"""The `rulesrun` command."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from rulesrun.syntax.diagnostics import Diagnostic, RulesError, UsageError, did_you_mean
from rulesrun.terminal import streams
from rulesrun.terminal.output import report


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if arguments is None:
        # Starting up makes much that lasts and no garbage, and none need be sought at the end.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    try:
        with streams.prepared():
            return _run(words)
    except streams.OutputFailed as failure:
        if failure.is_closed_pipe:
            # A verdict that was cut short is no all-clear.
            return 2 if words[:1] in (["test"], ["check"]) else 0
        report([Diagnostic(f"I can't write the output: {failure}.")])
        return 2


def _run(words: list[str]) -> int:
    try:
        return _dispatch(words)
    except RulesError as error:
        report(error.diagnostics)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130


def _dispatch(words: list[str]) -> int:
    # Here, so that Ctrl-C is caught while they load.
    from rulesrun.check.sources import find_game
    from rulesrun.cli import common, naming
    from rulesrun.cli.commands import COMMANDS, parser_for

    if not words or words[0] in ("-h", "--help", "help", "--version"):
        from rulesrun.cli import welcome

        return welcome.run(words)
    if words[0] == "play" and not os.path.isfile("play") and not os.path.isfile("play.rules"):
        words = words[1:] or ["--help"]
    is_mistyped = words[0].isalpha() and words[0] not in COMMANDS and not find_game(words[0])
    if is_mistyped and (hint := did_you_mean(words[0], COMMANDS)):
        raise common.bad_call(f"`{words[0]}` is neither a command nor a game.", hint)
    command = words[0] if words[0] in COMMANDS else None
    args = parser_for(command).parse_intermixed_args(words[1:] if command else words)
    naming.say_which_games(args)
    status: int = args.run(args)
    return status
