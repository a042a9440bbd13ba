import pickle
import shutil
from pathlib import Path

import openpyxl
import pytest
from listed_games import copies_in, findings, score_of, write_game

import rulesrun
from rulesrun.api import saved
from rulesrun.api.match import Match

SAMPLES = Path(__file__).parents[1] / "data" / "workbooks"
# The samples hold the same two sheets, with the kind merged over Wool and Silk.
GOODS = [
    ["Name", "Qty", "kind", "price", "fragile"],
    ["Wool", 3, "Cloth", 1, False],
    ["Silk", 1, None, 4, False],
    ["Pot", 2, "Clay", 2, True],
]
BROKEN = [["Name", "price"], ["Wool", 1], ["Silk", "#DIV/0!"]]
SCORE = "total price of (the deck where Cloth) + 100 * (count of (the deck where fragile))"


def write_book(folder, edit=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(folder / "goods.xlsx")
    return "goods.xlsx"


@pytest.fixture(params=["xlsx", "xls", "ods"])
def book(request, tmp_path):
    if request.param == "xlsx":
        return write_book(
            tmp_path, lambda b: b["Goods"].merge_cells("C2:C3"), Goods=GOODS, Broken=BROKEN
        )
    return Path(shutil.copy(SAMPLES / f"goods.{request.param}", tmp_path)).name


def test_the_sheet_with_the_decks_name_is_read(book, tmp_path):
    assert score_of(write_game(tmp_path, book, SCORE)) == 207


def test_a_failed_formula_is_not_a_blank(book, tmp_path):
    found = findings(write_game(tmp_path, book, "total price of the deck", ', sheet "broken"'))
    assert f"{book}, sheet Broken, row 3: error: This cell has `#DIV/0!`" in found


def test_a_formula_that_was_never_worked_out_is_not_a_blank(tmp_path):
    book = write_book(tmp_path, Goods=[["name", "count"], ["Wool", "=1+2"]])
    assert "where a formula's result should be" in findings(write_game(tmp_path, book))


def test_a_game_travels_with_only_the_sheets_that_it_uses(tmp_path):
    more = [["name"], ['sheet "Cards"'], ["Coin, old"]]
    hide = lambda book: setattr(book["Old"], "sheet_state", "hidden")  # noqa: E731
    book = write_book(tmp_path, hide, Budget=[["Printer", 900]], Cards=GOODS, Old=more)
    path = write_game(tmp_path, book, more=f'cards More from "{book}", sheet "Old"')
    game, copies = rulesrun.load(path), copies_in(path)
    assert copies == {"Wool": 3, "Silk": 1, "Pot": 2, 'sheet "Cards"': 1, "Coin, old": 1}
    data, pickled = saved.to_data(Match(game, seed=1), ["you"]), pickle.dumps(game)
    (tmp_path / book).unlink()
    assert "Printer" not in str(data)
    for again in (saved.from_data(data).match.game, pickle.loads(pickled)):
        assert {face.name: face.count for face in again.rules.faces} == copies


def test_a_sheet_is_never_picked_by_luck(tmp_path):
    book = write_book(tmp_path, Spring=GOODS, Autumn=GOODS, Notes=[["To do"]])
    assert "any of the sheets `Spring`, `Autumn`." in findings(write_game(tmp_path, book))
    assert "Did you mean `Autumn`?" in findings(
        write_game(tmp_path, book, traits=', sheet "Autum"')
    )


def test_files_that_cannot_be_read(tmp_path):
    path = write_game(
        tmp_path, write_book(tmp_path, lambda b: b["A"].cell(900_000, 9_000, 1), A=GOODS)
    )
    assert "stray cells" in findings(path)
    whole = (tmp_path / "goods.xlsx").read_bytes()
    for data in (b"", b"name\nWool\n", whole[:-200]):
        (tmp_path / "goods.xlsx").write_bytes(data)
        assert "damaged, or is not the workbook" in findings(path)
    (tmp_path / "goods.csv").write_bytes(whole)
    assert "end its name in .xlsx" in findings(write_game(tmp_path, "goods.csv"))
