"""`rulesrun completion SHELL`: shtab's script for the commands' own parsers.

shtab takes the first word for a command. Here it can also be a game, which each shell is told.
"""

from __future__ import annotations

import argparse
import re
import shlex

import shtab

from rulesrun.api.saved import PERSON
from rulesrun.bots.registry import BOT_NAMES
from rulesrun.check.sources import bundled_games
from rulesrun.cli.commands import COMMANDS, parser_for

_SET_UP = """\
To turn it on, add one line to your shell's start-up file:
  bash  (~/.bashrc)                   eval "$(rulesrun completion bash)"
  zsh   (~/.zshrc, after compinit)    eval "$(rulesrun completion zsh)"
  fish  (~/.config/fish/config.fish)  rulesrun completion fish | source
"""
_SCRIPTS = {
    "bash": """\
{script}
_rulesrun_games_and_files() {{ compgen -W '{games}' -- "$1"; compgen -f -- "$1"; }}
_shtab_rulesrun_pos_0_COMPGEN=_rulesrun_games_and_files""",
    # shtab's script for zsh can be given to `eval`, but not to `source`.
    "zsh": """\
#compdef rulesrun
eval {quoted_script}
_rulesrun_games_and_files() {{ compadd {games}; _files; }}
functions[_rulesrun_by_command]=$functions[_shtab_rulesrun]
_shtab_rulesrun() {{
  if (( CURRENT == 2 )); then
    _rulesrun_games_and_files
  elif [[ $words[2] != ({commands}) ]]; then
    words[1]=(rulesrun play) CURRENT=$((CURRENT + 1))
  fi
  _rulesrun_by_command
}}""",
    "fish": """\
{script}
function _rulesrun_games_and_files
  string split ' ' '{games}'
  __fish_complete_path (commandline -ct)
end
complete -c rulesrun -n __fish_use_subcommand -a '(_rulesrun_games_and_files)'""",
}
_GAME = dict.fromkeys(_SCRIPTS, "_rulesrun_games_and_files") | {
    "fish": "(_rulesrun_games_and_files)"
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=list(_SCRIPTS))
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = _SET_UP


def run(args: argparse.Namespace) -> int:
    script = shtab.complete(_whole_parser(), args.shell)
    print(
        _SCRIPTS[args.shell].format(
            script=script,
            # Where several games can be named, shtab has zsh complete only the first.
            quoted_script=shlex.quote(re.sub(r'"\(\*\)::?', '"*:', script)),
            games=" ".join(bundled_games()),
            commands="|".join([*COMMANDS, "play", "help"]),
        )
    )
    return 0


def _whole_parser() -> argparse.ArgumentParser:
    parsers = {name: parser_for(name) for name in COMMANDS} | {"play": parser_for(None)}
    whole = argparse.ArgumentParser("rulesrun", add_help=False)
    whole.add_argument("--version", action="version")
    commands = whole.add_subparsers()
    for name, parser in parsers.items():
        # argparse has no public way to list its arguments, or to share some of them.
        for action in parser._actions:
            _offer_values(action)
            if name == "play" and action.option_strings:
                whole._add_action(action)
        commands.add_parser(name, parents=[parser], add_help=False, help=parser.description)
    helping = commands.add_parser("help", help="list the commands, or one command's flags")
    helping.add_argument("command", choices=list(parsers))
    return whole


def _offer_values(action: argparse.Action) -> None:
    shown = str(action.metavar)
    is_positional = not action.option_strings
    if action.dest == "seats":
        action.choices = (PERSON, *BOT_NAMES)
    elif shown in ("GAME", "BASE", "VARIANT") or (is_positional and shown == "FILE"):
        vars(action)["complete"] = _GAME
    elif shown.startswith(("SAVED", "FILE", "OUT", "FOLDER")):
        vars(action)["complete"] = shtab.FILE
