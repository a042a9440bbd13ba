import textwrap

import pytest

from rulesrun.cli.main import main
from rulesrun.scenarios.suite import Suite

# Small enough to work out by hand. The deck is never shuffled: Apples lie on top, Gold at the foot.
FAIR = """\
game "Fair"
players 2 to 3
option price = 2, from 0 to 9
option tipping = no

cards Goods
  | name       | count | value | kind  |
  | Apple      | 6     | 1     | Fruit |
  | Pear       | 3     | 2     | Fruit |
  | Gold Ingot | 2     | 5     | Metal |

cards Tricks, played from my hand to the discards
  | name | count |
  | Veto | 2     |

zone deck: hidden, starts with Goods
zone discards: face up
each player has zone hand, bid: seen by owner
each player has zone stall: face up
each player has counter coins = 3
counter bell = no

play
  Stock
  Trade
  Auction

phase Stock
  deal 2 cards from the deck to each player's hand

phase Trade
  take turns, until turn-number is 4
    Work or Buy or Sell or Gift

phase Auction
  each player at once
    may choose a card from my hand into my bid
  say "Going, gone."
  say "Thank you." to first of the players

action Work
  add 1 to my coins

action Buy
  costs price from my coins
  draw a card from the deck into my hand

action Sell
  choose a ware from my hand
  move the ware to my stall

action Gift
  choose a friend from the other players
  choose an amount from 1 to my coins
  subtract the amount from my coins
  add the amount to the friend's coins

reaction Veto
  to Work or Sell if its player is not me
  cancel it

when "Gold Ingot" enters my stall
  set the bell to yes

score: my coins + total value of my stall
winner: highest score
"""


@pytest.fixture
def fair():
    return FAIR


@pytest.fixture
def run_test():
    """Runs the lines as one test of a game, and gives its Result."""

    def run(lines, rules=FAIR):
        body = textwrap.indent(textwrap.dedent(lines).strip("\n"), "  ")
        texts = {"game.rules": rules, "game.test.rules": f'test "It"\n{body}\n'}
        (result,) = Suite.load("game.rules", texts).run_all()
        return result

    return run


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    return write


@pytest.fixture
def command(capsys):
    """Runs `rulesrun test`, and gives its status, stdout and stderr."""

    def run(*words):
        return main(["test", *map(str, words)]), *capsys.readouterr()

    return run
