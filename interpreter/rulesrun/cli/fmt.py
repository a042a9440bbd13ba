"""`rulesrun fmt`: tidies rules files in place."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator

from rulesrun.check.merge import phrases_beside
from rulesrun.check.sources import RULES, Sources, find_game
from rulesrun.cli import common
from rulesrun.editor.files import rules_files_under
from rulesrun.syntax import limits
from rulesrun.syntax.decoding import decode
from rulesrun.syntax.diagnostics import RulesError, mistake, printable
from rulesrun.syntax.formatter import format_text
from rulesrun.terminal.output import report
from rulesrun.writing import write_file

_STANDARD_INPUT = "-"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a rules file, a folder of them, or - to go from standard input to standard output",
    )
    parser.add_argument(
        "--check", action="store_true", help="change nothing, and fail if a file is not tidy"
    )


def run(args: argparse.Namespace) -> int:
    if args.files == [_STANDARD_INPUT]:
        return _filter(args.check)
    paths = {os.path.realpath(path): path for path in _paths(args.files, args.check)}
    changed = failed = 0
    for path in paths.values():
        try:
            changed += _format_file(path, args.check)
        except RulesError as error:
            report(error.diagnostics)
            failed += 1
    counts = {
        "to tidy" if args.check else "tidied": changed,
        "already tidy": len(paths) - changed - failed,
        "left alone because of the errors above": failed,
    }
    summary = [f"{n} file{'s' * (n != 1)} {what}" for what, n in counts.items() if n]
    print(", ".join(summary) + ".", file=sys.stderr)
    return 1 if failed or (changed and args.check) else 0


def _paths(names: list[str], is_check: bool) -> Iterator[str]:
    for name in names:
        if name == _STANDARD_INPUT:
            raise common.bad_call("`-` can't be mixed with files.", "Give it alone.")
        if os.path.isdir(name):
            if not (found := list(rules_files_under(name))):
                message = f"There are no {RULES} files in `{name}`."
                raise common.bad_call(message, "Name a rules file, or a folder that holds some.")
            yield from found
        elif is_check or find_game(name) in (name, name + RULES, None):
            yield Sources.of(name).main
        else:
            hint = f"To start a game of your own from it: rulesrun new NAME --from {name}"
            raise common.bad_call(f"`{name}` is a bundled game, which I don't rewrite.", hint)


def _filter(is_check: bool) -> int:
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    tidied = _tidied(data, "(standard input)")
    if is_check:
        return int(tidied != data)
    sys.stdout.buffer.write(tidied)
    return 0


def _format_file(path: str, is_check: bool) -> bool:
    """Says whether the file was untidy."""
    try:
        with open(path, "rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
        tidied = _tidied(data, path)
        if tidied != data and not is_check:
            write_file(path, tidied)
    except OSError as error:
        hint = "Check that you may read and change both the file and its folder."
        raise mistake(f"I can't tidy `{path}`: {error.strerror}.", None, hint) from None
    if tidied != data:
        print(printable(f"{'Would tidy' if is_check else 'Tidied'} {path}"))
    return tidied != data


def _tidied(data: bytes, path: str) -> bytes:
    _refuse_large(data, f"`{path}` is")
    decoded = decode(data, path)
    tidied = format_text(decoded.text, path, phrases_beside(Sources(path)))
    result = data if tidied == decoded.text else tidied.encode(decoded.encoding)
    _refuse_large(result, f"Once tidied, `{path}` would be")
    return result


def _refuse_large(data: bytes, subject: str) -> None:
    if len(data) > limits.FILE_BYTES:
        hint = "Move a long card table to a spreadsheet file."
        raise mistake(f"{subject} larger than {limits.FILE_BYTES:,} bytes.", None, hint)
