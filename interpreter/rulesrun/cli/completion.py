"""`rulesrun completion SHELL`: a completion script, made from the commands' own parsers."""

from __future__ import annotations

import argparse
import shlex
from typing import NamedTuple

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


class Values(NamedTuple):
    words: tuple[str, ...] = ()
    has_files: bool = False


class Flag(NamedTuple):
    name: str
    help: str
    # None for a switch.
    values: Values | None


class Command(NamedTuple):
    # Empty for `rulesrun FILE`.
    name: str
    flags: list[Flag]
    values: Values


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=list(_SCRIPTS))
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = _SET_UP


def run(args: argparse.Namespace) -> int:
    print(_SCRIPTS[args.shell]([_command(name) for name in (*COMMANDS, "")]))
    return 0


def _command(name: str) -> Command:
    # argparse has no public way to list its arguments.
    actions = [a for a in parser_for(name or None)._actions if a.help != argparse.SUPPRESS]
    flags = [
        Flag(option, action.help or "", None if action.nargs == 0 else _values(action))
        for action in actions
        for option in action.option_strings
        if option.startswith("--")
    ]
    positional = next((action for action in actions if not action.option_strings), None)
    return Command(name, flags, _values(positional) if positional else Values())


def _values(action: argparse.Action) -> Values:
    if action.choices:
        return Values(tuple(map(str, action.choices)))
    if action.dest == "seats":
        return Values((PERSON, *BOT_NAMES))
    shown = str(action.metavar or action.dest).upper()
    if shown == "GAME" or (not action.option_strings and shown not in ("SAVED", "NAME")):
        return Values(tuple(bundled_games()), has_files=True)
    return Values(has_files=shown.startswith(("SAVED", "FILE", "OUT")))


def _cases(commands: list[Command]) -> str:
    """Sets `offers` and `files` from `command`, `before` and `word`, in bash and zsh alike."""

    def offering(values: Values) -> str:
        return f"offers={shlex.quote(' '.join(values.words))} files={'1' * values.has_files}"

    lines = ['  case "$command" in']
    for command in commands:
        lines += [f"    {command.name or '*'})", '      case "$before:$word" in']
        for flag in command.flags:
            if flag.values is not None:
                lines.append(f"        {flag.name}:*) {offering(flag.values)} ;;")
        names = tuple(flag.name for flag in command.flags)
        lines.append(f"        *:-*) {offering(Values(names))} ;;")
        lines += [f"        *) {offering(command.values)} ;;", "      esac ;;"]
    first = shlex.quote(" ".join([*COMMANDS, "help", "--version"]))
    return "\n".join([*lines, "  esac", f'  [ "$place" = 1 ] && offers="$offers "{first}'])


def _bash(commands: list[Command]) -> str:
    return f"""\
_rulesrun() {{
  local place=$COMP_CWORD word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD-1]}}
  local command= offers= files= file
  [ "$place" -gt 1 ] && command=${{COMP_WORDS[1]}}
{_cases(commands)}
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
  if [ -n "$files" ]; then
    while IFS= read -r file; do COMPREPLY+=("$file"); done < <(compgen -f -- "$word")
  fi
}}
complete -o filenames -F _rulesrun rulesrun"""


def _zsh(commands: list[Command]) -> str:
    return f"""\
#compdef rulesrun
_rulesrun() {{
  local place=$((CURRENT - 1)) word=${{words[CURRENT]}} before=${{words[CURRENT-1]}}
  local command= offers= files=
  [ "$place" -gt 1 ] && command=${{words[2]}}
{_cases(commands)}
  compadd -- ${{=offers}}
  [ -z "$files" ] || _files
}}
compdef _rulesrun rulesrun"""


def _fish(commands: list[Command]) -> str:
    def quoted(words: str) -> str:
        return "'" + words.replace("\\", "\\\\").replace("'", "\\'") + "'"

    def offering(values: Values) -> str:
        return f"{'-F' if values.has_files else '-f'} -a {quoted(' '.join(values.words))}"

    lines = ["complete -c rulesrun -f"]
    for name, (_, summary) in COMMANDS.items():
        lines.append(
            f"complete -c rulesrun -n __fish_use_subcommand -a {name} -d {quoted(summary)}"
        )
    for command in commands:
        seen = f"__fish_seen_subcommand_from {command.name or ' '.join(COMMANDS)}"
        start = f"complete -c rulesrun -n {quoted(seen if command.name else 'not ' + seen)}"
        lines.append(f"{start} {offering(command.values)}")
        for flag in command.flags:
            values = "" if flag.values is None else f" -r {offering(flag.values)}"
            lines.append(f"{start} -l {flag.name[2:]}{values} -d {quoted(flag.help)}")
    return "\n".join(lines)


_SCRIPTS = {"bash": _bash, "zsh": _zsh, "fish": _fish}
