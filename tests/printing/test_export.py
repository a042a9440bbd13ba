"""Exports, read the way that each of their users reads them."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image

from rulesrun.cli.main import main
from rulesrun.printing.folder import fill_folder
from rulesrun.syntax.diagnostics import UsageError

# More than a sheet holds. A card's colour tells which it is.
COUNTS = {f"C{number}": 1 + (number == 36) for number in range(1, 38)}
MANY = "cards Many\n  | name | count | colour |\n" + "".join(
    f"  | {name} | {count} | #{int(name[1:]) * 4:02x}0000 |\n" for name, count in COUNTS.items()
)


@pytest.fixture
def export(write, chrome):
    def export(*flags):
        assert main(["export", "game", "-o", "out dir", *flags]) == 0
        return sorted(Path("out dir").glob("[!.]*"))

    return export


def card_at(sheet, columns, rows, index):
    """The name of the card whose band reaches both top corners of this cell."""
    assert sheet.mode == "RGB" and max(sheet.size) <= 4096
    assert sheet.width % columns == sheet.height % rows == 0
    width, height = sheet.width // columns, sheet.height // rows
    assert width / height == pytest.approx(2.5 / 3.5, abs=0.002)
    left, top = index % columns * width, index // columns * height
    (colour,) = {sheet.getpixel((x, top)) for x in (left, left + width - 1)}
    return f"C{round(colour[0] / 4)}"


def test_a_print_shop_gets_each_card_with_an_eighth_of_an_inch_of_bleed(export, game_with):
    game_with('cards Odd\n  | name | count | colour |\n  | ../A: "b"? | 3 | #c00000 |\n')
    front, back = export("--for", "png")
    assert (front.name, back.name) == ("1-Odd-001-A-b-x3.png", "1-Odd-back.png")
    for picture in map(Image.open, (front, back)):
        assert picture.size == (825, 1125)
        assert picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    picture = Image.open(front)
    assert picture.getpixel((0, 0)) == picture.getpixel((824, 0)) == (192, 0, 0)
    assert (255, 255, 255) not in (picture.getpixel((0, 1124)), picture.getpixel((824, 1124)))


def test_tabletop_simulator_finds_every_card_on_its_sheet(export, game_with, write):
    game_with(MANY + "cards Lone\n  | name | text |\n  | [b]One | {de}x |\n")
    write("game.cards.css", ".card-art:empty { background: none } /* quicker to draw */")
    files = export("--for", "tts")
    deck, lone = json.loads(Path("out dir/game.json").read_text())["ObjectStates"]
    assert (deck["Name"], deck["Nickname"], len(deck["CustomDeck"])) == ("DeckCustom", "Many", 2)
    assert deck["DeckIDs"] == [card["CardID"] for card in deck["ContainedObjects"]]
    assert Counter(card["Nickname"] for card in deck["ContainedObjects"]) == COUNTS
    assert (lone["Name"], lone["Nickname"], lone["Description"]) == ("Card", "(b)One", "(de)x")
    assert not lone["CustomDeck"].keys() & deck["CustomDeck"].keys()

    pictures = {f"file:///{file.resolve()}": Image.open(file) for file in files[:-2]}
    for sheet in [*deck["CustomDeck"].values(), *lone["CustomDeck"].values()]:
        assert 2 <= sheet["NumWidth"] <= 10 and 2 <= sheet["NumHeight"] <= 7
        assert sheet["BackIsHidden"] and {sheet["FaceURL"], sheet["BackURL"]} <= pictures.keys()
    for card in deck["ContainedObjects"]:
        number, index = divmod(card["CardID"], 100)
        sheet = deck["CustomDeck"][str(number)]
        shown = card_at(pictures[sheet["FaceURL"]], sheet["NumWidth"], sheet["NumHeight"], index)
        assert shown == card["Nickname"]


def test_screentop_gets_every_copy_on_sheets_whose_names_say_how_to_cut_them(export, game_with):
    game_with(
        "cards Many\n  | name | count | colour |\n  | C1 | 36 | #040000 |\n  | C9 | 2 | #240000 |\n"
    )
    back, *sheets = export("--for", "screentop")
    shown = Counter()
    for file in sheets:
        rows, columns, cards = map(int, re.findall(r"(\d+)-(?:rows|columns|cards)", file.name))
        with Image.open(file) as sheet:
            shown.update(card_at(sheet, columns, rows, index) for index in range(cards))
    assert (back.name, len(sheets), shown) == ("1-Many-back.png", 2, {"C1": 36, "C9": 2})


def test_an_export_replaces_the_last_and_nothing_else(tmp_path):
    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.glob("[!.]*")}

    fill_folder(tmp_path, "png", {"a.png": b"1", "gone.png": b"2", "edited.png": b"3"})
    fill_folder(tmp_path, "tts", {"other.png": b"4"})
    (tmp_path / "edited.png").write_bytes(b"mine")
    (tmp_path / "copy.png").write_bytes(b"2")
    fill_folder(tmp_path, "png", {"a.png": b"5"})
    kept = {"a.png": b"5", "edited.png": b"mine", "copy.png": b"2", "other.png": b"4"}
    assert contents() == kept
    with pytest.raises(UsageError, match=r"edited\.png"):
        fill_folder(tmp_path, "png", {"a.png": b"6", "edited.png": b"7"})
    assert contents() == kept


@pytest.mark.parametrize(
    ("flags", "words"),
    [("--for tts --bleed 2", "only with `--for png`"), ("--for png -o game.rules", "is a file")],
)
def test_a_bad_call_is_explained(game_with, capsys, flags, words):
    game_with(MANY)
    assert main(["export", "game", *flags.split()]) == 2
    assert words in capsys.readouterr().err
