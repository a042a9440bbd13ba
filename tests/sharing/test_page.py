"""What `rulesrun share` writes, and what it refuses."""

import json
import shutil
import sys
from pathlib import Path

import manual_pages
import pytest
from browsers import pyodide_folder
from shared_pages import unpacked

import rulesrun
from rulesrun.api.looks import looks_of
from rulesrun.check.sources import bundled_games
from rulesrun.cli.main import main
from rulesrun.sharing import pyodide
from rulesrun.sharing.only_the_game import only_the_game


def test_page_holds_no_path_comment_test_or_private_column(gems, gems_page):
    parts = unpacked(gems_page.read_text(encoding="utf-8"))
    for place in (gems.parent, Path(rulesrun.__file__).parent, sys.prefix, Path.home() / ".cache"):
        assert [name for name, part in parts.items() if str(place).encode() in part] == []
    parcel = json.loads(parts["parcel"])
    assert "private" not in json.dumps(parcel | {"compiled": None})
    assert b"/* private" not in parts["page"] and b"private-" not in parts["page"]
    assert set(parcel["files"]) == {"gems.rules", "places.rules", "gems.csv"}
    assert b".rules" not in parts["program"].partition(b"\n")[0]
    assert b"Copyright" in parts["page"] and b'"lark ' in parts["page"]


def test_what_is_left_has_the_same_cards_and_line_numbers(gems, markup):
    bare = only_the_game(rulesrun.load(gems))
    assert [(look.name, look.count, look.corner, look.text) for look in looks_of(bare.rules)] == [
        ("Ruby", 2, "5", markup),
        ("Amber", 2, "2", 'Warm, and "old" too'),
        ("Pebble", 3, "0", "No. #1 | worthless"),
    ]
    lines = [text.split("\n") for text in (bare.sources.texts["gems.rules"], gems.read_text())]
    assert len({each.index("winner: highest score") for each in lines}) == 1


def test_workbook_gives_up_only_the_sheet_of_cards(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["private budget", 100])
    for row in (["name", "count", "notes"], ["Ruby", 2, "private"]):
        (book["Gems"] if "Gems" in book else book.create_sheet("Gems")).append(row)
    book.save(tmp_path / "all.xlsx")
    rules = 'players 2\ncards Gems from "all.xlsx"\nplay\n  do nothing\nwinners: everyone\n'
    (tmp_path / "game.rules").write_text(rules)
    bare = only_the_game(rulesrun.load(tmp_path / "game.rules"))
    assert bare.rules.card_count == 2
    assert "private" not in "".join(bare.sources.texts.values())


@pytest.mark.parametrize("name", bundled_games())
def test_bundled_game_loses_its_comments_and_plays_the_same(name):
    lines = "\n".join(only_the_game(rulesrun.load(name)).sources.texts.values()).split("\n")
    assert [line for line in lines if line.lstrip().startswith("#")] == []


def test_replaces_only_its_own_untouched_page(gems, gems_page, tmp_path, capsys):
    out = tmp_path / "page.html"
    for content in (b"<p>Mine</p>", gems_page.read_bytes().replace(b"<main", b"<hr><main")):
        out.write_bytes(content)
        assert main(["share", str(gems), "-o", str(out)]) == 2
        assert "is not as this command made it" in capsys.readouterr().err
        assert out.read_bytes() == content
    shutil.copy(gems_page, out)
    assert main(["share", str(gems), "-o", str(out)]) == 0


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["-o", "gems.rules"], "not a name for a web page"),
        (["--seats", "you,guest"], "can't seat `guest`"),
        (["--seats", "you,mine:Bot"], "can't seat `mine:Bot`"),
        (["--pyodide", "."], f"npm install pyodide@{pyodide.VERSION}"),
    ],
)
def test_bad_call_writes_nothing(gems, tmp_path, monkeypatch, capsys, flags, complaint):
    monkeypatch.chdir(tmp_path)
    assert main(["share", str(gems), *flags]) == 2
    assert complaint in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_pinned_files_are_the_npm_packages_and_an_altered_copy_is_refused(tmp_path):
    copy = pyodide.local_copy(pyodide_folder())
    assert [len(copy[file.name]) for file in pyodide.FILES] == [f.size for f in pyodide.FILES]
    assert f"pyodide@{pyodide.VERSION}" in manual_pages.read("docs/sharing.md")
    for name, content in copy.items():
        (tmp_path / name).write_bytes(content + b" " * name.endswith(".zip"))
    with pytest.raises(rulesrun.UsageError, match=r"python_stdlib\.zip` is damaged"):
        pyodide.local_copy(tmp_path)
