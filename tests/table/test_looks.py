import pytest

import rulesrun
from rulesrun.api.looks import looks_of


def looks(folder, table):
    path = folder / "game.rules"
    rows = "".join(f"  {row}\n" for row in table)
    path.write_text(f'extends "beef"\ncards Extra\n{rows}', encoding="utf-8")
    return [look for look in looks_of(rulesrun.load(path).rules) if look.deck == "Extra"]


def test_the_corners_of_a_deck_all_show_the_same_column(tmp_path):
    free, dear = looks(tmp_path, ["| name | cost | coins |", "| Free | | 1 |", "| Dear | 3 | 2 |"])
    assert (free.corner, free.values) == ("", (("coins", "1"),))
    assert (dear.corner, dear.corner_label, dear.values) == ("3", "cost", (("coins", "2"),))


def test_a_playing_card_is_plain():
    look = looks_of(rulesrun.load("hearts").rules)[0]
    assert (look.corner, look.symbol, look.kinds, look.is_plain) == ("2", "♣", (), True)


def test_a_colour_cannot_carry_other_styles(tmp_path):
    odd, plain = looks(tmp_path, ["| name | colour |", "| A | red;top:0 |", "| B | Sea Green |"])
    assert odd.colour.startswith("#") and plain.colour == "seagreen"


@pytest.mark.parametrize("name", ["../outside.png", "link.png", "game.rules", "missing.png"])
def test_an_image_is_a_picture_inside_the_folder(tmp_path, name):
    folder = tmp_path / "game"
    folder.mkdir()
    (tmp_path / "outside.png").touch()
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    (folder / "fine.png").touch()
    bad, good = looks(folder, ["| name | image |", f"| A | {name} |", "| B | fine.png |"])
    assert bad.image is None and name in bad.image_problem
    assert good.image == (folder / "fine.png").resolve()
