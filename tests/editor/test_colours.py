import json
from importlib import resources

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pygments import token
from pygments.lexers import get_lexer_by_name

from rulesrun.editor import textmate
from rulesrun.editor.highlighting import pieces

EXTENSION = resources.files("rulesrun.grammar") / "vscode"


def words(text, kind, alias="rules"):
    return [value for found, value in get_lexer_by_name(alias).get_tokens(text) if found is kind]


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        ("phase Deal\n  deal 2 cards from deck to my turn", "phase deal from to my"),
        ("play\n  Deal\n  Pass\n  end the turn", "play end"),
        ("score: total value of my play", "score total of my"),
        ("define a = b if c\n  otherwise top", "define if otherwise"),
        ("  choose a card from my hand", "choose a from my"),
        ('test "t"\n  given 2 players\n    P1\'s top: Skip', "test given players"),
        ("card Eel\n  my Spells cost 1 less", "card my cost less"),
        ("  move my score to to", "move my to to"),
    ],
)
def test_a_word_is_a_keyword_only_where_it_acts_as_one(text, keywords):
    assert words(text, token.Keyword, "rules-part") == keywords.split()


def test_a_table():
    text = "cards Food\n  | name | n |\n  | if #1 | -2 | # why"
    assert words(text, token.Name.Function) == ["Food"]
    assert words(text, token.Name.Builtin) == ["name", "n"]
    assert words(text, token.Text) == ["if #1"]
    assert words(text, token.Number) == ["-2"]
    assert words(text, token.Comment.Single) == ["# why"]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"|#\"\\'s:( \n\té🥩“", "the", "zone ", "define ", "1"])))
@example(["play " * 400])
def test_no_text_is_lost(parts):
    text = "".join(parts)
    found = get_lexer_by_name("rules").get_tokens_unprocessed(text)
    assert "".join(value for _, _, value in found) == text


def test_the_textmate_grammar_has_the_keywords_of_the_lark_grammar():
    stored = json.loads((EXTENSION / "rules.tmLanguage.json").read_text("utf-8"))
    remedy = "run: python -m rulesrun.editor.textmate > grammar/vscode/rules.tmLanguage.json"
    assert stored == textmate.grammar(), remedy


def test_the_extension_names_files_that_it_has():
    package = json.loads((EXTENSION / "package.json").read_text("utf-8"))
    (language,), (grammar,) = (package["contributes"][key] for key in ("languages", "grammars"))
    for name in (package["main"], language["configuration"], grammar["path"]):
        assert (EXTENSION / name).is_file()
    assert grammar["scopeName"] == textmate.grammar()["scopeName"]


@pytest.mark.parametrize("word", ["cards", "combos", "phase", "action", "reaction", "event"])
def test_a_declared_name_stands_out(word):
    assert [piece.role for piece in pieces(f"{word} Deal")] == ["keyword", "declared"]
