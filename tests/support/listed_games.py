"""Games that do nothing but put a card list on the table."""

import rulesrun
from rulesrun.api.looks import looks_of

GAME = """players 1
cards Goods from "{file}"{traits}
zone deck: face up, starts with Goods
play
  shuffle the deck
score: {score}
winner: highest score
"""


def write_game(folder, file, score="count of the deck", traits="", more=""):
    path = folder / "game.rules"
    path.write_text(GAME.format(file=file, score=score, traits=traits) + more, "utf-8")
    return path


def score_of(path):
    return rulesrun.load(path).new_state(1).scores[0]


def copies_in(path):
    return {face.name: face.count for face in rulesrun.load(path).rules.faces}


def printed(path, card):
    """All that stands on a card besides its name and its text."""
    look = next(look for look in looks_of(rulesrun.load(path).rules) if look.name == card)
    return {*look.kinds, *(title for title, _ in look.values), look.corner_label} - {""}


def findings(path):
    return "\n".join(map(str, rulesrun.check_file(path)))
