"""Figures for Beef and Churrascaria are from their publishers' rulebooks."""

import html
import re
import textwrap
from pathlib import Path

import pypdfium2
import pytest
from browsers import chromium_path

from rulesrun.cli.main import main

ROOT = Path(__file__).parents[2]
FRAME = """
players 2
cards Coins
  | name | count | value |
  | Coin | 9     | 1     |
zone deck: hidden, starts with Coins
each player has zone hand: seen by owner
each player has counter gold = 0
score: my gold
winner: highest score
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def page_of(*words):
    assert main(["rulebook", *map(str, words), "-o", "book.html"]) == 0
    return Path("book.html").read_text(encoding="utf-8")


def book(*words):
    """As it reads, with a bar before each cell of a table."""
    body = re.sub(r"<t[dh]\b", "| <", page_of(*words).partition("<body>")[2])
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def own(rules, name="game.rules"):
    Path(name).write_text(textwrap.dedent(rules) + FRAME, encoding="utf-8")
    return name


def assert_in_order(text, *parts):
    for part in parts:
        assert part in text
        text = text.partition(part)[2]


def test_beef_has_its_cards_rounds_draft_and_menu():
    assert_in_order(
        book("beef"),
        "For 2 to 4 players",
        "34 Beef cards",
        "Play 3 rounds",
        "Deal 6 cards",
        "Everyone passes their pack to the left",
        "If there are 2 players, deal a card",
        "Choose 5 cards",
        "The champions are the players with the highest strength",
        "the most Rib cards",
        "one Bone can serve any number of combos",
        "| T-Bone | 6 | 1 Fillet, 1 Bone and 2 Sirloin",
        "| Chateaubriand | 3 | Fillet | 4",
        "Tied players share the win",
    )


def test_churrascaria_has_its_set_up_turn_reactions_and_tie_breaks():
    assert_in_order(
        book("churrascaria"),
        "60 Food cards",
        "38 Ploys cards",
        "Set-up",
        "If there are 2 players, move the Play With Their Food cards in the deck to the box",
        "Deal 4 cards",
        "Take 2 actions, the same or different: Flip, Eat, Redraw or play an Action card",
        "| Picanha | 1 | 10 | Meat",
        "Food Coma Use this in answer to any Eat action. Cancel it.",
        "everyone has one more turn",
        "A tie goes to the most meats, then to the highest best cut",
    )


def test_a_variant_gives_only_its_differences():
    changes = book("beef-lamb")
    assert_in_order(changes, "Add 2 Lamb", "Take out 1 Sirloin", "1 Rib", "| Lamb Chop Combo | 0")
    assert "at least 10" in changes
    assert "Deal 6 cards" not in changes and "T-Bone" not in changes
    assert_in_order(book("beef-lamb", "--whole"), "Deal 6 cards", "T-Bone", "Lamb Chop Combo")


def test_a_variant_says_what_it_removes():
    own("play\n  do nothing\nwhen a Coin enters my hand: add 7 to my gold\n")
    Path("poor.rules").write_text('extends "game"\nremove when a Coin enters my hand\n')
    assert_in_order(book("poor.rules"), "No longer in the game", "add 7 to your gold")


def test_an_option_is_told_as_it_is_set():
    assert "Play 2 rounds" in book("beef", "--set", "rounds=2")


def test_an_action_with_no_text_is_told_once():
    text = book(own("play\n  take turns: Work\naction Work: add 2 to my gold\n"))
    assert text.count("Add 2 to your gold.") == 1


def test_a_phrase_is_explained_once_if_it_is_used():
    text = book(
        own("""
        phrase earn (amount) gold: add the amount to my gold
        phrase squander it all: set my gold to 0
        play
          each player in turn
            earn 1 gold
            earn 2 gold
        """)
    )
    assert_in_order(text, "arn 1 gold", "arn 2 gold", "means: add the amount to your gold")
    assert text.count("means") == 1


def test_a_designers_text_stays_text():
    markup = "</title><script>alert(1)</script>"
    rules = own(f"""
        game "{markup}"
        summary: "{markup}"
        note on hand: "{markup}"
        cards Odd
          | name     | text     | notes   |
          | {markup} | {markup} | private |
        play
          each player in turn: "{markup}!"
        action "{markup}!": add 1 to my gold
    """)
    page = page_of(rules)
    assert "<script" not in page and html.escape(markup) in page
    assert "private" not in page and str(Path.cwd()) not in page


GAMES = sorted({*ROOT.glob("games/*.rules"), *ROOT.glob("examples/*.rules")})


@pytest.mark.parametrize("path", [p for p in GAMES if ".test" not in p.name], ids=lambda p: p.stem)
def test_every_game_is_told_to_the_player(path):
    text = book(path, "--whole")
    assert "Ending and scoring" in text
    assert not re.search(r"\b(?:[Mm]y|count of|None)\b|[{}]", text)


def test_it_replaces_only_its_own_unchanged_file(capsys):
    assert main(["rulebook", "kuhn"]) == main(["rulebook", "kuhn"]) == 0
    page = Path("kuhn-rulebook.html")
    edited = page.read_bytes().replace(b"Set-up", b"Getting ready")
    page.write_bytes(edited)
    assert main(["rulebook", "kuhn"]) == 2 and page.read_bytes() == edited
    assert "is not as this command made it" in capsys.readouterr().err


def test_a_pdf_has_the_words_on_the_paper_asked_for(monkeypatch):
    monkeypatch.setenv("RULESRUN_BROWSER", chromium_path())
    assert main(["rulebook", "beef", "-o", "book.pdf", "--paper", "letter"]) == 0
    pages = list(pypdfium2.PdfDocument("book.pdf"))
    assert pages[0].get_size() == pytest.approx((612, 792), abs=1)
    assert "Porterhouse" in "".join(page.get_textpage().get_text_bounded() for page in pages)
