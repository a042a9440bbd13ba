"""Which games a command's words mean, and telling the designer where that is not plain."""

from __future__ import annotations

import argparse
import os
import re
import sys

from rulesrun.check.sources import RULES, Sources, find_game, holds_tests, is_bundled, rules_for
from rulesrun.editor.files import rules_files_under
from rulesrun.syntax.diagnostics import RulesError, UsageError, printable
from rulesrun.syntax.paths import namesakes

_ARGUMENTS_THAT_NAME_GAMES = ("file", "files", "base", "variants", "changed_from")
_TEST_OR_VARIANT = re.compile(r'(?im)^(change\s+|remove\s+)?(test|extends)\s*"')
_A_GAME = re.compile(r"(?im)^(extends|players|use)\b")


def say_which_games(args: argparse.Namespace) -> None:
    """A bare name is the bundled game, even beside a file of the designer's that shares it."""
    given = (getattr(args, argument, None) or [] for argument in _ARGUMENTS_THAT_NAME_GAMES)
    words = (word for found in given for word in ([found] if isinstance(found, str) else found))
    for word in dict.fromkeys(words):
        name = rules_for(word)
        path = find_game(name)
        if not path or path in (name, name + RULES) or ("files" in args and _is_folder(word)):
            continue
        game = os.path.basename(path).removesuffix(RULES)
        if own := list(filter(os.path.isfile, namesakes(game + RULES))):
            if not is_bundled(own[0]):
                _tell(f"Using the bundled {game}, not your {own[0]}. For yours, write {own[0]}")
        elif name.lower().endswith(RULES):
            _tell(f"Using the bundled {game}, as there is no {name} in this folder.")


def games_named(words: list[str]) -> dict[str, str]:
    """For each game, the path to load it by and the name to call it by. Its tests count with it."""
    names: dict[str, str] = {}
    for word in words:
        for file in _files_in(word) if _is_folder(word) else [word]:
            try:
                sources = Sources.for_testing(file)
            except UsageError:
                raise
            except RulesError:
                # Tests with no game are reported in their turn, and spare the other files.
                names[file] = file
                continue
            name = file if sources.added_tests else rules_for(file)
            names.setdefault(sources.added_tests or sources.main, name)
    return names


def _is_folder(word: str) -> bool:
    return os.path.isdir(word) and not os.path.isfile(word + RULES)


def _files_in(folder: str) -> list[str]:
    """Folders further in hold shared parts and drafts too, so there only tests count."""
    own = list(rules_files_under(folder, 1))
    tested = (file for file in rules_files_under(folder) if file not in own and _has_tests(file))
    return [*own, *tested] or [folder]


def _has_tests(path: str) -> bool:
    try:
        text = Sources(path).read(path).text
    except RulesError:
        return holds_tests(path)
    return bool(_TEST_OR_VARIANT.search(text) and (holds_tests(path) or _A_GAME.search(text)))


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr)
