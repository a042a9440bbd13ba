"""Runs `rulesrun` in a real terminal, or in this process, and small games to run it on."""

import io
import os
import re
import sys

import pytest

from rulesrun.cli.main import main

# Whatever the seed, P1 holds Ruby and Amber, and P2 two Pebbles.
DUEL = """\
game "[bold]Duel[/red] :smile:"
players 2
cards Gems
  | name   | count | value | text        |
  | Ruby   | 1     | 5     | [red]Shiny  |
  | Amber  | 1     | 2     |             |
  | Pebble | 2     | 1     |             |
zone deck: hidden, starts with Gems
each player has zone hand: seen by owner
each player has zone pile: face up
play
  shuffle the deck
  as first of players: move (Ruby or Amber) in the deck to my hand
  as first of players: move 2 cards from the deck to my left's hand
  each player in turn
    choose a card from my hand into my pile
score: total value of my pile
winner: highest score
"""

# Each player is dealt the one card named for them.
RAID = """\
game "Raid"
players 2
cards Tricks, played from my hand to the discards
  | name  |
  | {p1} |
  | {p2} |
zone deck: hidden, starts with Tricks
zone discards: face up
each player has zone hand: seen by owner
each player has counter loot = 0
play
  deal 1 card from the deck to each player's hand
  each player in turn
    Steal or Rest
action Steal
  add 1 to my loot
action Rest
  do nothing
reaction Block
  to Steal if its player is not me
  cancel it
score: my loot
winner: highest score
"""

BROKEN = DUEL.replace("score:", "always: each player's pile is empty\nscore:")


def run(capsys, *words, typed=""):
    """The exit status, stdout and stderr, with input that is not a terminal."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdin", io.StringIO(typed))
        status = main([str(word) for word in words])
    return status, *capsys.readouterr()


class Pty:
    def __init__(self, folder, *words, **environment):
        pexpect = pytest.importorskip("pexpect", reason="needs a Unix terminal")
        self._end = pexpect.EOF
        env = os.environ | {"TERM": "xterm", "XDG_STATE_HOME": str(folder)} | environment
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "rulesrun", *map(str, words)],
            cwd=str(folder),
            env=env,
            encoding="utf-8",
            dimensions=(50, 100),
            timeout=60,
        )
        self.child.delaybeforesend = None
        self.is_over = False
        self.raw = ""
        self.first = self._read()

    def type(self, line):
        """What appears from typing this line until the next prompt."""
        self.child.sendline(line)
        return self._read()

    def press(self, control_key):
        self.child.sendcontrol(control_key)
        return self._read()

    @property
    def status(self):
        assert self.is_over
        self.child.close()
        return self.child.exitstatus

    def _read(self):
        self.is_over = self.child.expect([r"\S> $", self._end]) == 1
        shown = self.child.before + ("" if self.is_over else self.child.after)
        self.raw += shown
        assert "Traceback" not in shown
        # Only what follows the last wipe is still on the screen.
        shown = shown.rpartition("\x1b[3J")[2]
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", shown).replace("\r", "")
