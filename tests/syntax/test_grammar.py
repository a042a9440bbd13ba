import lark
import pytest
from tiny_games import tiny

from rulesrun.check.dispatch import Checks
from rulesrun.syntax import grammar, models, nodes
from rulesrun.syntax.builder import READERS
from rulesrun.syntax.diagnostics import RulesError, Source
from rulesrun.syntax.parser import parse
from rulesrun.syntax.tree import Node, constructs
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


def rules_that_make_trees():
    """Each rule's name, with the number of its parts, or None where that may vary."""
    for rule in grammar._lark().rules:
        parts = [one for one in rule.expansion if not (one.is_term and one.filter_out)]
        count = len(parts) + sum(rule.options.empty_indices)
        name = rule.alias or rule.origin.name
        is_passed_on = rule.options.expand1 and not rule.alias and count == 1
        is_fixed_words = rule.options.keep_all_tokens and all(one.is_term for one in parts)
        if not (name.startswith("_") or name == "start" or is_passed_on or is_fixed_words):
            inlined = [one.name for one in parts if one.name.startswith("_")]
            yield name.rstrip("_"), None if set(inlined) - {"_to"} else count - len(inlined)


def test_every_rule_has_a_class_with_a_field_for_each_part():
    classes = {kind.rule: kind for kind in constructs(Node)}
    assert len(classes) == len(constructs(Node))
    for name, count in rules_that_make_trees():
        assert name in READERS, f"`{name}` needs a class in syntax/nodes/"
        kind = classes.get(name)
        if kind and READERS[name] == kind.read and count is not None:
            assert isinstance(kind.read(None, *[None] * count), kind)


def test_every_class_has_a_rule():
    made_otherwise = {"keywords", "cell", "amount", "property", "arithmetic", "except"}
    made_otherwise |= {"unread", "said", "earlier_lines"}
    assert READERS.keys() - dict(rules_that_make_trees()).keys() == made_otherwise


def test_a_construct_without_a_check_is_refused():
    checks = Checks()
    checks(nodes.Add)(print)
    with pytest.raises(TypeError, match="Nothing checks Subtract"):
        checks.must_cover(nodes.Adjusting)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("play\n  if yes: otherwise: do nothing", "This `otherwise` follows no `if`"),
        ("remove zones deck\nplay\n  do nothing", "`zones` is not a kind of thing"),
        ("remove use deck\nplay\n  do nothing", "`use` is not a kind of thing"),
    ],
)
def test_a_line_that_only_fits_the_grammar_is_a_mistake(lines, message):
    with pytest.raises(RulesError, match=message):
        tiny(lines)
