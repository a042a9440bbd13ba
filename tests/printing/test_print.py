"""What goes on the page, and where the page goes."""

import base64
import html
import re
from collections import Counter
from pathlib import Path

import pytest

from rulesrun.cli.main import main

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)
GOODS = """\
cards Goods
  | name  | count | value |
  | Apple | 4     | 1     |
  | Pear  | 3     | 2     |
  | Plum  | 2     | 3     |
  | Fig   | 1     | 4     |
"""


def cards_in(page):
    body = page.partition("<body>")[2]
    return Counter(map(html.unescape, re.findall(r'class="card-name">([^<]*)', body)))


def references_in(page):
    cards = re.findall(r'<div class="reference".*?\n</div>', page, re.DOTALL)
    return [" ".join(html.unescape(re.sub("<[^>]*>", " ", card)).split()) for card in cards]


def with_image(image):
    return f"cards Art\n  | name | count | image |\n  | Owl | 5 | {image} |\n"


def test_the_right_number_of_each_card_and_a_menu(command):
    status, out, _ = command("beef")
    assert status == 0
    assert "Wrote beef-cards.html: 34 cards and 1 reference card on 4 sheets." in out
    page = Path("beef-cards.html").read_text(encoding="utf-8")
    assert cards_in(page) == {"Chateaubriand": 3, "Fillet": 6, "Sirloin": 10, "Bone": 5, "Rib": 10}
    (menu,) = references_in(page)
    assert "T-Bone 6 Fillet + Bone + 2 Sirloin" in menu and "Reusable: Bone." in menu


def test_actions_are_explained_unless_they_have_a_card(command, game_with):
    game_with("""
        cards Spells, played from my hand to the box
          | name | text    |
          | Zap  | Crackle |
        each player has zone hand: seen by owner
        each player has counter coins = 0
        action Zap: do nothing
        action Rest
          text "Put your feet up."
        action Work
          add 1 to my coins  # a fair wage
    """)
    page = command("game", "--out", "-", "--references", 2)[1]
    assert references_in(page) == ["Actions Rest Put your feet up. Work Add 1 to my coins."] * 2
    assert not references_in(command("game", "--out", "-", "--references", 0)[1])


def test_a_variant_prints_only_what_its_owner_lacks(command, game_with, write):
    game_with(GOODS)
    write(
        "more.rules",
        """\
        extends "game"
        change cards Goods
          | name  | count | value |
          | Apple | 6     |       |
          | Pear  |       | 9     |
          | Plum  | 1     |       |
          | Kiwi  | 2     | 5     |
        remove card Fig
        """,
    )
    out = command("more", "--changed")[1]
    page = Path("more-changes.html").read_text(encoding="utf-8")
    assert cards_in(page) == {"Apple": 2, "Pear": 3, "Kiwi": 2}
    assert "take out: 3 Pear, 1 Plum, 1 Fig." in out
    assert references_in(page) == ["Take out Pear 3 Plum 1 Fig 1"]


def test_advanced_lamb_needs_two_lambs_and_a_new_menu(command):
    page = command("beef-lamb", "--changed", "--out", "-")[1]
    assert cards_in(page) == {"Lamb": 2}
    assert "Lamb Chop Combo 0" in references_in(page)[0]


def test_an_edited_copy_is_compared_by_name(command, game_with):
    game_with(GOODS)
    game_with(GOODS.replace("| Fig   | 1 ", "| Fig   | 3 "), "copy.rules")
    assert command("copy", "--changed")[0] == 2
    assert cards_in(command("copy", "--changed-from", "game", "-o", "-")[1]) == {"Fig": 2}
    status, _, err = command("game", "--changed-from", "game")
    assert status == 0 and "nothing to print" in err and not list(Path().glob("*.html"))


def test_text_stays_text(command, game_with):
    game_with("""
        game "</title><script>"
        cards Odd
          | name     | text     | symbol   | corner   | colour          | note     |
          | <script> | <script> | <script> | <script> | red;"><script>  | <script> |
        combos "<script>"
          | name      | needs    | text          |
          | <script>! | <script> | {{ 7 * 191 }} |
    """)
    status, page, _ = command("game", "-o", "-")
    assert status == 0 and "<script" not in page and "{{ 7 * 191 }}" in page
    assert cards_in(page) == {"<script>": 1}


def test_an_image_is_found_beside_its_rules_and_embedded_once(command, game_with, write):
    game_with(with_image("art/owl.png"), "base/game.rules")
    write("base/art/owl.png", PNG)
    write("variant.rules", 'extends "base/game"\n')
    page = command("variant", "-o", "-")[1]
    assert page.count(base64.b64encode(PNG).decode()) == 1
    assert page.count('class="card-art picture-0"') == 5


def test_a_variant_gives_its_own_art_to_inherited_cards(command, write):
    write("rib.png", PNG)
    write("art.rules", 'extends "beef"\nchange cards Beef\n  | name | image |\n  | Rib | rib.png |')
    assert cards_in(command("art", "--changed", "-o", "-")[1]) == {"Rib": 10}


@pytest.mark.parametrize(
    ("image", "message"),
    [
        ("../outside.png", "inside the folder"),
        ("link.png", "inside the folder"),
        ("notes.txt", "must end in"),
        ("notes.png", "not really a picture"),
        ("huge.png", "larger than 10 MB"),
        ("missing.png", "can't be found"),
    ],
)
def test_an_image_that_cannot_be_used_is_an_error(command, game_with, write, image, message):
    game_with(with_image(image), "game/game.rules")
    Path("game/link.png").symlink_to(write("outside.png", PNG).resolve())
    write("game/notes.txt", "private")
    write("game/notes.png", "private")
    write("game/huge.png", PNG + bytes(10_000_000 * (image == "huge.png")))
    status, _, err = command("game/game.rules")
    assert status == 1 and message in err and "game.rules:3" in err
    assert not Path("game-cards.html").exists()


@pytest.mark.parametrize("out", ["game.rules", "other.rules", "link.html", "nowhere/cards.html"])
def test_a_rules_file_is_never_overwritten(command, game_with, write, out):
    before = game_with(GOODS).read_text()
    Path("link.html").symlink_to(write("other.rules", before))
    assert command("game.rules", "--out", out)[0] == 2
    assert Path("game.rules").read_text() == Path("other.rules").read_text() == before


def test_only_its_own_page_is_replaced_unasked(command, game_with, write):
    game_with(GOODS)
    assert command("game")[0] == command("game")[0] == 0
    mine = write("game-cards.html", "My own page")
    assert command("game")[0] == 2 and mine.read_text() == "My own page"
    assert command("game", "--out", mine)[0] == 0 and "Apple" in mine.read_text(encoding="utf-8")


def test_check_warns_of_all_that_would_stop_the_printing(game_with, write, capsys):
    write("fake.png", "words")
    write("game.cards.css", ".card { background: url(paper.png) }")
    game_with("""
        cards Events, back "art/back.png"
          | name  | image    |
          | Storm | gone.png |
          | Calm  | fake.png |
        cards Quests, back "green"
          | name |
          | Hunt |
        zone deck: hidden, starts with Events and Quests
    """)
    assert main(["check", "game.rules"]) == 0
    warnings = [line for line in capsys.readouterr().err.splitlines() if "warning:" in line]
    for expected in (
        "game.rules:2:20: warning: The back of `Events`, `art/back.png`, can't be found.",
        "The image of `Storm`, `gone.png`, can't be found.",
        "The image of `Calm`, `fake.png`, is not really a picture.",
        "`paper.png` can't be found.",
    ):
        assert sum(expected in line for line in warnings) == 1
    assert not any("The back of `Quests`" in line for line in warnings)
