"""However a file was typed or saved, it is the same game."""

import re
import unicodedata
from pathlib import Path

import pytest
from tiny_games import play_out

import rulesrun

CLEAN = (Path(__file__).parents[2] / "games" / "churrascaria.rules").read_text("utf-8")
# Windows-1252 has no emoji.
CLEAN = "".join(letter for letter in CLEAN if ord(letter) < 0x2000)


def reindented(unit):
    return re.sub(r"(?m)^(  )+", lambda found: unit * (len(found[0]) // 2), CLEAN)


def outside_tables(change):
    return "\n".join(line if "|" in line else change(line) for line in CLEAN.split("\n"))


TYPED = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "decomposed outside tables": outside_tables(lambda line: unicodedata.normalize("NFD", line)),
    "tabs": reindented("\t"),
    "three spaces": reindented("   "),
    "everything indented": re.sub(r"(?m)^", "  ", CLEAN),
    "trailing spaces": CLEAN.replace("\n", " \t\n"),
    "non-breaking spaces": CLEAN.replace(" ", "\u00a0"),
    "curly quotes": re.sub(r'"([^"\n]*)"', "\u201c\\1\u201d", CLEAN).replace("'", "\u2019"),
    "typographic minus": re.sub(r"(?<= )-(?=[ \d])", "\u2212", CLEAN),
    "plus signs": re.sub(r"\| (?=\d)", "| +", CLEAN),
    "no final newline": CLEAN.rstrip("\n"),
    "Markdown rule": re.sub(r"(?m)^(  \| name .*)$", r"\1\n  |:---|---:|---|", CLEAN),
    "capitals": outside_tables(str.upper),
    "small letters": outside_tables(str.lower),
    "comments at odd indents": CLEAN.replace("\n", "\n       # note\n"),
}
SAVED = {name: text.encode() for name, text in TYPED.items()}
SAVED |= {code: CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")}


def story(path):
    state = play_out(rulesrun.load(path, players=3).new_state(5, record=True), limit=150)
    return [event["text"].casefold() for event in state.events(rulesrun.EVERYTHING)], state.scores


@pytest.fixture(scope="module")
def clean_story(tmp_path_factory):
    path = tmp_path_factory.mktemp("clean") / "game.rules"
    path.write_text(CLEAN, "utf-8")
    return story(path)


@pytest.mark.parametrize("name", SAVED)
def test_same_game(name, tmp_path, clean_story):
    assert SAVED[name] != CLEAN.encode()
    (tmp_path / "game.rules").write_bytes(SAVED[name])
    assert story(tmp_path / "game.rules") == clean_story


ANY_SCRIPT = """
players 2
cards {deck} from "cards.csv"
zone {zone}: face up, starts with {deck}
play
  move a {card} from {zone} to box
score: total {column} of {zone}
winner: highest score
"""


@pytest.mark.parametrize(
    "names",
    ["山札 場 金貨 点数", "Колода стол Монета очки", "ताश मेज़ सिक्का मूल्य", "أوراق طاولة عملة قيمة"],
)
@pytest.mark.parametrize("separator", ",;\t")
def test_any_script_and_a_spreadsheet(tmp_path, names, separator):
    deck, zone, card, column = names.split()
    rows = [["My cards", "", ""], [""], ["NAME", "Count", column], [card, "3", "+4"], [""]]
    (tmp_path / "cards.csv").write_text("\r\n".join(map(separator.join, rows)), "utf-8-sig")
    rules = ANY_SCRIPT.format(deck=deck, zone=zone, card=card, column=column)
    (tmp_path / "game.rules").write_text(rules, "utf-8")
    assert rulesrun.load(tmp_path / "game.rules").new_state(1).scores == [8, 8]


def test_a_spreadsheet_mistake_names_its_row(tmp_path):
    (tmp_path / "cards.csv").write_text("Title\n\nname,count\nCoin,2\nGem,lots\n")
    (tmp_path / "game.rules").write_text('players 2\ncards Goods from "cards.csv"\n')
    with pytest.raises(rulesrun.RulesError, match=r"cards\.csv:5:\d+: error: `lots`"):
        rulesrun.load(tmp_path / "game.rules")
