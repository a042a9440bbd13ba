"""`rulesrun new NAME`: start a game, or a variant of one."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from rulesrun.api.game import Game, load
from rulesrun.check.sources import RULES, TESTS, bundled_folder
from rulesrun.cli import common
from rulesrun.shell import command_line
from rulesrun.syntax.diagnostics import printable
from rulesrun.writing import write_file

_GAME = """\
game {title}
summary: "Everyone bids a card in secret. The best bid wins them all, unless it is tied."
players 2 to 4, usually 3
option rounds = 5, from 1 to 6

cards Gems
  | name    | count | value | colour |
  | Pebble  | 10    | 1     | grey   |
  | Amber   | 7     | 2     | orange |
  | Emerald | 5     | 3     | green  |
  | Ruby    | 2     | 5     | red    |

zone deck: hidden, starts with Gems
zone pot: face up
each player has zone hand: seen by owner
each player has zone bid, treasure: face up

define leaders = players with highest total value of bid

play
  shuffle the deck
  deal rounds cards from the deck to each player's hand
  repeat rounds times
    Auction

# After a tie, the pot waits for the next winner.
phase Auction
  each player at once
    prompt "Bid a card. The highest bid takes all the bids."
    choose a card from my hand into my bid
  let best = the leaders
  move everyone's bid to the pot
  if count of best is 1
    as best
      say "{{me}} wins the pot."
      move the pot to my treasure

score: total value of my treasure
winner: highest score
"""

_GAME_TESTS = """\
test "The best bid wins the pot"
  given 2 players, at the start of Auction
    P1's hand: Ruby, Pebble
    P2's hand: Amber, Pebble
  P1: Ruby
  P2: Amber
  expect P1's treasure is Ruby, Amber
  expect P1's score is 7

test "After a tie, the pot goes to the next winner"
  given 2 players, at the start of Auction
    P1's hand: Amber, 2 Pebble
    P2's hand: Amber, Emerald, Pebble
  P1: Amber
  P2: Amber
  expect the pot is 2 Amber
  P1: Pebble
  P2: Emerald
  expect P2's score is 8
"""

_VARIANT = """\
# A variant says only what differs: it can add, `change` or `remove` anything with a name.

extends {base}
game {title}
"""

_CARD_CHANGE = """
# For example, delete the # from the start of these lines for one more of a card:
# change cards {deck}
#   | {heading} | count |
#   | {card} | {count:<5} |
"""

_VARIANT_TESTS = """\
# The tests of the game that this one extends are run too. Add tests of what differs here.
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="makes NAME.rules and NAME.test.rules")
    parser.add_argument(
        "--from", dest="base", metavar="GAME", help="make a variant of this file or bundled game"
    )


def run(args: argparse.Namespace) -> int:
    stem = args.name.removesuffix(RULES)
    name = os.path.basename(stem)
    if not any(map(str.isalnum, name)) or not stem.isprintable() or name.endswith(".test"):
        raise common.bad_call(f"`{args.name}` can't be a game's name.", "Try one like my-game.")
    title = " ".join(
        w[:1].upper() + w[1:] for w in name.replace("-", " ").replace("_", " ").split()
    )
    rules_path, tests_path = stem + RULES, stem + TESTS
    for path in (rules_path, tests_path):
        if os.path.lexists(path):
            raise common.bad_call(f"`{path}` already exists.", "Choose another name.")
    if args.base is None:
        rules, tests = _GAME.format(title=_quoted(title)), _GAME_TESTS
    else:
        rules, tests = _variant(load(args.base), title, rules_path), _VARIANT_TESTS
    _write({rules_path: rules, tests_path: tests})
    print(printable(f"Made {rules_path} and {tests_path}. Edit them in any text editor, then:"))
    for words in ((), ("test",), ("simulate",)):
        print(printable(f"  {command_line(*words, rules_path)}"))
    return 0


def _variant(base: Game, title: str, path: str) -> str:
    base_path, folder = Path(base.sources.main).absolute(), Path(path).absolute().parent
    is_shadowed = (folder / base_path.name).exists()
    if base_path.parent == bundled_folder().absolute() and not is_shadowed:
        reference = base_path.stem
    else:
        try:
            reference = Path(os.path.relpath(base_path, folder)).as_posix()
        except ValueError:
            # On another drive.
            reference = base_path.as_posix()
    rules = _VARIANT.format(base=_quoted(reference), title=_quoted(title))
    for face in base.rules.faces[:1]:
        width = max(len(face.name), len("name"))
        rules += _CARD_CHANGE.format(
            deck=face.deck if face.deck.isalpha() else _quoted(face.deck),
            heading="name".ljust(width),
            card=face.name.ljust(width),
            count=face.count + 1,
        )
    return rules


def _quoted(words: str) -> str:
    return '"' + words.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _write(files: dict[str, str]) -> None:
    """All of the files, or none."""
    made: list[str] = []
    try:
        for path, content in files.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            write_file(path, content.encode())
            made.append(path)
    except OSError as error:
        for half in made:
            os.unlink(half)
        message = f"I can't write `{path}`: {error.strerror}."
        raise common.bad_call(message, "Choose another name or folder.") from None
