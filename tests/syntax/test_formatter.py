import io
import os
import re
import stat
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesrun import RulesError
from rulesrun.check.sources import bundled_folder
from rulesrun.cli.main import main
from rulesrun.syntax import formatter
from rulesrun.syntax.formatter import format_text

MESSY = "play\n      shuffle   deck\n"
TIDY = "play\n  shuffle deck\n"
CASES = {
    "indents": ("play\n\tif x\n\t\tA\n\tB", "play\n  if x\n    A\n  B\n"),
    "a wholly indented file": ("   players 2\n   play\n    A\n", "players 2\nplay\n  A\n"),
    "spaces between words": ("counter  a ,b=( 2*3 )\n", "counter a, b = (2 * 3)\n"),
    "signs and hyphens": ("define a = b-c  -  -1\n", "define a = b-c - -1\n"),
    "texts and comments": ('game   "a  ,b"    #  c  ,d  \n', 'game "a  ,b"    #  c  ,d\n'),
    "carried on": ("define a = b\n       or c\n or d\n", "define a = b\n  or c\n  or d\n"),
    "carried on above a block": (
        "play\n if a\n  and b\n  C\n",
        "play\n  if a\n      and b\n    C\n",
    ),
    "blank lines": ("\n\nplayers 2\n  \n\nplay\n A\n\n\n", "players 2\n\n\nplay\n  A\n"),
    "comments": (
        "play\n# first\n    if a\n        B\n        # inner\n    # outer\n\n# next\nplayers 2\n",
        "play\n  # first\n  if a\n    B\n    # inner\n  # outer\n\n# next\nplayers 2\n",
    ),
    "wide and combining characters": (
        "cards C\n|name|n\n|🥩|1\n|寿司|2\n|File\u0301|3\n|👩‍🍳|4\n",
        "cards C\n  | name | n |\n  | 🥩   | 1 |\n  | 寿司 | 2 |\n  | File\u0301 | 3 |\n"
        "  | 👩‍🍳   | 4 |\n",
    ),
    "bars, dividers and comments in a table": (
        "cards C\n|name|t|\n|:--|--|\n# x\n|a\\|b|#1  x| #  y\n|c||\n",
        "cards C\n  | name | t     |\n  |------|-------|\n  # x\n  | a\\|b | #1  x | #  y\n"
        "  | c    |       |\n",
    ),
    "two tables": (
        'cards C, named "{a}{b}"\n|a|\n|long|\nin  each\n|b|\n|c|\n',
        'cards C, named "{a}{b}"\n  | a    |\n  | long |\n  in each\n  | b |\n  | c |\n',
    ),
    "a short row": ("cards C\n|a|b|\n|cc|\n", "cards C\n  | a  | b |\n  | cc |\n"),
    "a word processor's marks": (
        "\ufeffplay\n\xa0\u200b say   \u201cit\u2019s\u201d # a \u2013 b\n",
        "\ufeffplay\n  say \u201cit\u2019s\u201d # a \u2013 b\n",
    ),
    "line endings": ("play\r\n A\r\n\r\n B", "play\r\n  A\r\n\r\n  B\r\n"),
    "nothing": (" \n", ""),
}


@pytest.mark.parametrize(("messy", "tidy"), CASES.values(), ids=CASES)
def test_layout(messy, tidy):
    assert format_text(messy, "a.rules") == tidy
    assert format_text(tidy, "a.rules") == tidy


def mess_up(text, random):
    unit = random.choice([" ", "   ", "\t", "        "])
    lines = []
    for line in text.splitlines():
        content = line.lstrip()
        indent = unit * ((len(line) - len(content)) // 2)
        if content.startswith("|"):
            indent = " " * random.randrange(6)
            content = re.sub(r" *(?<!\\)\| +", lambda _: " |" + " " * random.randrange(3), content)
        elif not re.search('["#]', content):
            content = re.sub(" ", lambda _: " " * random.randint(1, 3), content)
        lines.append(indent + content + " " * random.randrange(3))
    return "\n".join(lines)


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(sorted(bundled_folder().rglob("*.rules"))), st.randoms(use_true_random=True))
def test_a_messed_up_game_comes_back(path, random):
    written = path.read_text("utf-8")
    tidy = format_text(written, path.name)
    assert re.sub(r"[\s-]", "", tidy) == re.sub(r"[\s-]", "", written)
    assert format_text(mess_up(tidy, random), path.name) == tidy


LINES = ["play", "if a", "otherwise", "or b", "A", "cards C", "in each", "# c", "", "|a|é🥩"]
LINES += ["|--|", "|", "| a\\ | # c", "||", "define d =", "(1 ,2)", "players 2 # c", "|a|\u200b"]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(["play\n A\n", "cards C\n", "define a = b\n"]),
    st.lists(st.tuples(st.sampled_from(["", " ", "   "]), st.sampled_from(LINES)), max_size=5),
)
def test_whatever_parses_is_tidied_once_and_for_all(start, lines):
    text = start + "\n".join(map("".join, lines))
    try:
        tidy = format_text(text, "a.rules")
    except RulesError as error:
        assert "Tidying" not in str(error)
    else:
        assert format_text(tidy, "a.rules") == tidy
        assert tidy.count("# c") == text.count("# c")


def test_a_layout_that_changed_the_meaning_would_be_refused(monkeypatch):
    monkeypatch.setattr(formatter, "_tidy", lambda *_: "play\n  if a\n    B\n    C\n")
    with pytest.raises(RulesError, match="would change what it says"):
        format_text("play\n if a\n  B\n C\n", "a.rules")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "a.rules"
    path.write_text(MESSY)
    return path


def test_check_names_the_file_and_changes_nothing(file, capsys):
    assert main(["fmt", "--check", str(file.parent)]) == 1
    assert capsys.readouterr().out == f"Would tidy {file}\n"
    assert file.read_text() == MESSY
    assert main(["fmt", str(file)]) == 0
    assert main(["fmt", "--check", str(file)]) == 0


def test_a_broken_file_is_left_and_the_others_are_tidied(file, capsys):
    broken = file.with_name("0.rules")
    broken.write_text("play\n      move   to to\n")
    assert main(["fmt", str(file.parent)]) == 1
    assert "0.rules:2:" in capsys.readouterr().err
    assert broken.read_text() == "play\n      move   to to\n"
    assert file.read_text() == TIDY


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_encoding_is_kept(file, encoding):
    file.write_bytes("play\r\n     Café\r\n".encode(encoding))
    assert main(["fmt", str(file)]) == 0
    assert file.read_bytes() == "play\r\n  Café\r\n".encode(encoding)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links and modes")
def test_links_and_permissions_are_kept(file):
    file.chmod(0o640)
    link = file.with_name("link.rules")
    link.symlink_to(file)
    assert main(["fmt", str(link)]) == 0
    assert link.is_symlink()
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (TIDY, 0o640)


def test_a_full_disk_loses_nothing(file, monkeypatch, capsys):
    def full(handle):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert main(["fmt", str(file)]) == 1
    assert "No space left" in capsys.readouterr().err
    assert (file.read_text(), list(file.parent.iterdir())) == (MESSY, [file])


def test_standard_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(MESSY.encode())))
    assert main(["fmt", "-"]) == 0
    assert capsys.readouterr().out == TIDY


@pytest.mark.parametrize("name", ["missing.rules", "beef", "."])
def test_a_call_that_names_no_file_of_ones_own_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["fmt", name]) == 2
