import base64

import pytest

from rulesrun.cli.main import main

MARKUP = "</script><img src=x onerror=alert(1)>"
PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
# Everything that must stay at home has `private` in it.
GEMS = """\
# A private thought.
game "Gems {markup}"
players 2
use "{home}/private-parts/places"
cards Gems from "{home}/gems.csv", back "{home}/private-art/ruby.png"  # another private one
cards Duds
  | name   | count | value | notes           | text                |
  | Pebble | 3     | 0     | a private doubt | No. #1 \\| worthless |  # a private row
play
  shuffle the deck
  deal 3 cards from the deck to each player's hand
  repeat 2 times
    each player in turn
      choose a card from my hand into my pile
test "a private test"
  expect count of players is 2
score: total value of my pile
winner: highest score
"""
PLACES = """\
zone deck: hidden, starts with Gems and Duds
each player has zone hand: seen by owner
each player has zone pile: face up
"""
LIST = """\
A private title
Name,Qty,value,Notes,artist,private cost,image,text
Ruby,2,5,private note,private person,1.5,private-art/ruby.png,{markup}
Amber,2,2,,private person,2.5,,"Warm, and ""old"" too"
"""


def write_gems(folder):
    files = {
        "gems.rules": GEMS.format(home=folder.as_posix(), markup=MARKUP).encode(),
        "gems.test.rules": b'test "private too"\n  expect 1 is 1\n',
        "gems.cards.css": b"/* private */ .card-name { color: rgb(1, 2, 3) }",
        "gems.csv": LIST.format(markup=MARKUP).encode(),
        "private-parts/places.rules": PLACES.encode(),
        "private-art/ruby.png": PICTURE,
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder / "gems.rules"


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def gems(tmp_path_factory):
    return write_gems(tmp_path_factory.mktemp("designer"))


@pytest.fixture(scope="session")
def gems_page(gems):
    page = gems.with_suffix(".html")
    assert main(["share", str(gems), "-o", str(page), "--seed", "4", "--seats", "you,smart"]) == 0
    return page
