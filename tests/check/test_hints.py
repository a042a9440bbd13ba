"""Each hint is followed as a designer would follow it, and must lead to the line that was meant."""

import re
from pathlib import Path

import pytest

import rulesrun
from rulesrun.syntax.habits import HABITS, VERBS

MISTAKES = Path(__file__).parent / "mistakes"
TABLE = """
players 2
cards Goods
  | name | count | value | kind     |
  | Coin | 8     | 1     | Blessing |
  | Gem  | 4     | 3     | Spell    |
zone deck: hidden, starts with Goods, may run out
zone pile: face up
each player has zone hand: seen by owner
each player has counter coins, damage = 0
counter pot = 0
action Buy: add 1 to my coins
action Sell: add 1 to the pot
"""


def game_with(lines):
    """The lines are steps of a turn or, after a `^`, declarations."""
    steps, _, declarations = lines.partition("^")
    steps = "".join(f"    {step}\n" for step in (steps or "Buy").splitlines())
    winner = "" if "winner" in declarations else "winner: highest coins"
    return f"{TABLE}{winner}\n{declarations}\nplay\n  shuffle the deck\n  take turns\n{steps}"


def findings(lines):
    found = rulesrun.check_file("game.rules", texts={"game.rules": game_with(lines)})
    return [finding for finding in found if " is never " not in finding.message]


def hint_for(lines):
    (finding,) = findings(lines)
    return finding.hint


def cases(name):
    """One on each line of a file in hints/. A `;` there starts a new line of rules."""
    lines = (Path(__file__).parent / "hints" / f"{name}.txt").read_text("utf-8").splitlines()
    return [tuple(line.replace(";", "\n").split(" => ")) for line in lines[1:]]


@pytest.mark.parametrize(("written", "meant"), cases("reworded"))
def test_putting_the_words_in_gives_the_line_that_was_meant(written, meant):
    new, old = re.fullmatch(r"Write `(.*)` in place of `(.*)`\.", hint_for(written)).groups()
    before, _, after = written.rpartition(old)
    assert f"{before}{' ' * (old == ',')}{new}{after}" == meant
    assert findings(meant) == []


@pytest.mark.parametrize(("written", "followed"), cases("advised"))
def test_taking_the_advice_leaves_nothing_wrong(written, followed):
    hint = hint_for(written)
    assert [words for words in re.findall("⟨(.*?)⟩", followed) if words not in hint] == []
    assert findings(re.sub("[⟨⟩]", "", followed)) == []


def test_every_piece_of_advice_is_followed_above():
    given = [hint_for(written) for written, _ in cases("advised")]
    for advice in filter(None, [*VERBS.values(), *(habit.advice for habit in HABITS)]):
        wording = ".+".join(map(re.escape, re.split(r"\{\w+\}", advice)))
        assert any(re.fullmatch(wording, hint) for hint in given), advice


@pytest.mark.parametrize(
    ("written", "wrong"),
    [
        ("take any number of cards", "count of"),
        ("if my hand has Three: Buy", "`3`"),
        ("^counter mood = Sunny", "set "),
        ("^winner: highest coins, then damage", "line of its own"),
        ("^zone bag: hidden, never holds 3", "`has`"),
        ("play Spell", "Sell"),
        ("^counter max = 0;define x = max 3", "highest"),
    ],
)
def test_a_hint_is_not_given_for_a_line_that_only_resembles_its_slip(written, wrong):
    assert wrong not in hint_for(written.replace(";", "\n"))


def errors_in(name, text=None):
    path = str(MISTAKES / f"{name}.rules")
    found = rulesrun.check_file(path, texts=text and {path: text})
    return [finding for finding in found if finding.severity == "error"]


@pytest.mark.parametrize(("name", "old", "new"), cases("mended"))
def test_a_mistake_mended_by_its_hint_is_gone(name, old, new):
    (error,) = errors_in(name)
    assert [words for words in re.findall("⟨(.*?)⟩", new) if words not in error.hint] == []
    text = (MISTAKES / f"{name}.rules").read_text("utf-8")
    assert errors_in(name, text.replace(old, re.sub("[⟨⟩]", "", new))) == []


OFFERS = re.compile(r"Did you mean `(.*)`\?")


@pytest.mark.parametrize(
    "name",
    sorted(path.stem for path in MISTAKES.glob("*.txt") if OFFERS.search(path.read_text("utf-8"))),
)
def test_a_word_that_is_offered_fits_where_the_slip_was(name):
    path = MISTAKES / f"{name}.rules"
    found = [f for f in rulesrun.check_file(path) if OFFERS.search(f.hint)]
    source = found[0].span.source
    lines = [*source.lines]
    for span, hint in ((finding.span, finding.hint) for finding in found):
        line, word = lines[span.line - 1], OFFERS.search(hint)[1]
        word = f'"{word}"' if span.text.startswith('"') else word
        lines[span.line - 1] = line[: span.column - 1] + word + line[span.end_column - 1 :]
    after = rulesrun.check_file(path, texts={source.path: "\n".join(lines)})
    assert [f for f in after if f.severity == "error" or OFFERS.search(f.hint)] == []
