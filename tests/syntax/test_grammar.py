import lark
import pytest
from tiny_games import tiny

from rulesrun.syntax import grammar, models
from rulesrun.syntax.diagnostics import Source
from rulesrun.syntax.parser import parse
from rulesrun.syntax.words import RESERVED

BUILT_IN = {"no", "nothing", "players", "everyone", "score"}


def test_the_grammar_has_no_conflicts():
    parser = lark.Lark(grammar.grammar_text(), parser="lalr", lexer="basic", strict=True)
    assert parser.terminals


def test_it_works_without_a_cache_folder(monkeypatch, tmp_path):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert grammar._lark.__wrapped__().terminals


def test_the_lines_given_as_hints_are_in_the_language():
    steps = "".join(
        f"  {line}\n" + "    do nothing\n" * (word in ("repeat", "for", "each", "turns"))
        for word, line in models.STEPS.items()
    )
    block = {"instead": "\n  do nothing", "test": "\n  play on"}
    lines = "".join(line + block.get(word, "") + "\n" for word, line in models.DECLARATIONS.items())
    assert parse(Source("hints.rules", f"{lines}play\n{steps}")).mistakes == ()


@pytest.mark.parametrize("word", sorted(grammar.keywords() - RESERVED - BUILT_IN))
def test_a_keyword_can_be_a_name(word):
    phase = "Go" if word == "then" else word.capitalize()
    game = tiny(f"""
        counter {word} = 2
        phase {phase}
          add {word} + 1 to {word}
        play
          {phase}
          if {word} is 5: set each player's coins to {word}
        score: my coins
    """)
    assert game.new_state(1).scores == [5, 5]
