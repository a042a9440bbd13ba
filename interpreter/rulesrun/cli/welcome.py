"""A bare `rulesrun`, `--help` and `--version`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from importlib import metadata

from rulesrun.check.sources import RULES, bundled_folder, bundled_games
from rulesrun.cli import common
from rulesrun.cli.commands import COMMANDS, parser_for
from rulesrun.syntax.diagnostics import did_you_mean

_WAYS_IN = {
    "rulesrun GAME": "play a bundled game, or your own rules file",
    "rulesrun serve GAME": "play it in a browser",
    "rulesrun share GAME": "make a page that playtesters can play",
    "rulesrun new NAME": "start a game of your own",
    "rulesrun new NAME --from GAME": "start a variant",
}


def run(words: Sequence[str]) -> int:
    if words and words[0] == "--version":
        print(f"rulesrun {metadata.version('rulesrun')}")
        return 0
    if len(words) > 1:
        return _help_with(words[1])
    print("rulesrun: write the rules of a card game, then play, test and balance it.")
    _section("Start here", _WAYS_IN)
    _section("Bundled games", {name: _summary(name) for name in bundled_games()})
    if not words:
        print("\n`rulesrun --help` lists the commands.")
        return 0
    _section("Commands", {name: summary for name, (_, summary) in COMMANDS.items()})
    print("\n`rulesrun help COMMAND` lists a command's flags, and `rulesrun help play` those of")
    print("`rulesrun GAME`. `rulesrun --version` gives the version.")
    return 0


def _help_with(command: str) -> int:
    if command not in (*COMMANDS, "play"):
        hint = did_you_mean(command, COMMANDS) or "`rulesrun --help` lists them."
        raise common.bad_call(f"There is no command called `{command}`.", hint)
    parser_for(None if command == "play" else command).print_help()
    return 0


def _section(title: str, entries: dict[str, str]) -> None:
    print(f"\n{title}")
    width = max(map(len, entries))
    for name, meaning in entries.items():
        print(f"  {name:<{width}}  {meaning}")


def _summary(name: str) -> str:
    """Read off the file, because loading every game would take seconds."""
    rules = (bundled_folder() / (name + RULES)).read_text(encoding="utf-8")
    title = re.search(r'^game "(.+)"', rules, re.MULTILINE)
    players = re.search(r"^(?:change )?players (\d+(?: to \d+)?)", rules, re.MULTILINE)
    base = re.search(r'^extends "(.+?)(?:\.rules)?"', rules, re.MULTILINE)
    about = [players and f"for {players[1]}", base and f"a variant of {base[1]}"]
    return ", ".join(filter(None, [title[1] if title else name, *about]))
