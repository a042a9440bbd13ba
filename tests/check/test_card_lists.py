# ruff: noqa: RUF001
"""A list as a designer keeps it gives the same game as a clean one, or a message."""

from pathlib import Path

import pytest
from listed_games import copies_in, findings, printed, score_of, write_game

import rulesrun
from rulesrun.api import saved
from rulesrun.cli.main import main

ROOT = Path(__file__).parents[2]


@pytest.fixture
def game(tmp_path):
    def make(rows, score="count of the deck", traits="", more="", encoding="utf-8"):
        (tmp_path / "cards.csv").write_text(rows, encoding)
        return write_game(tmp_path, "cards.csv", score, traits, more)

    return make


def count(condition):
    return f"count of (the deck where {condition})"


@pytest.mark.parametrize(
    "rows",
    [
        "Name,Qty\nOtter,3\nHeron,1",
        "Card Name,Copies\nOtter,3\nHeron,1",
        "My game\n\nTitle,Quantity\nOtter,3x\nHeron,x1",
        "Karte;Anzahl\nOtter;3\nHeron;1\nSumme;4",
        "Card,Title,Amount\n1,Otter,3\n2,Heron,1",
        "name\nOtter\nOtter\nHeron\notter",
        "id,name,count\n1,Otter,1\n2,Otter,1\n3,Otter,1\n4,Heron,1",
        "name,qty\nOtter,1\nOtter,1\nOtter,1\nHeron,1",
        "name,count,qty\nOtter,3,9\nHeron,1,9",
    ],
)
def test_names_and_copies(game, rows):
    path = game(rows)
    assert copies_in(path) == {"Otter": 3, "Heron": 1}
    assert findings(path) == ""


def test_a_quantity_that_the_rules_read_is_their_own(game):
    path = game("name,qty\nOtter,3\nHeron,4", "total qty of the deck")
    assert score_of(path) == 7
    assert "note: The rules use the word `qty`" in findings(path)
    assert main(["check", "--strict", str(path)]) == 0


def test_a_quantity_that_only_shares_its_word_with_a_choice_is_a_warning(game):
    bid = 'action Bid\n  choose amount from 1 to 3\n  say "{amount}"'
    assert "warning: The rules use the word `Amount`" in findings(
        game("name,Amount\nA,3", more=bid)
    )


@pytest.mark.parametrize("form", ["${}.00", "{} €", "{} gold"])
def test_numbers_with_a_unit(game, form):
    rows = f"name,price\nA,{form.format(3)}\nB,{form.format(4)}"
    assert score_of(game(rows, "total price of the deck")) == 7
    assert score_of(game(rows, count(f'price is "{form.format(3)}"'))) == 1


@pytest.mark.parametrize("cell", ["Flying, Haste.", "Flying, Hatse", "Haste; draws when it dies"])
def test_a_slip_among_several_names_is_pointed_out(game, cell):
    rows = f'name,kind\nA,Flying\nB,Haste\nC,"{cell}"'
    assert "cards.csv:4:" in findings(game(rows, count("Haste")))


@pytest.mark.parametrize(
    "cell",
    [
        *("Flying and Haste", "Haste & Flying", "Flying+Haste", "Flying\nHaste", "Flying."),
        *("Flying. Haste.", "Reach, Haste and Flying"),
    ],
)
def test_a_name_that_the_rules_use_is_not_silently_lost_in_a_longer_one(game, cell):
    rows = f'name,kind\nA,Flying\nB,"{cell}"'
    assert "so this card is not `Flying`" in findings(game(rows, count("Flying")))


@pytest.mark.parametrize(
    "cell", ["Non-Flying", "Gives a beast Flying for a turn", '""Not Flying""']
)
def test_a_cell_may_only_mention_a_name(game, cell):
    assert findings(game(f'name,kind\nA,Flying\nB,"{cell}"', count("Flying"))) == ""


@pytest.mark.parametrize(("title", "typed"), [("Fragile?", "fragile"), ("Is Rare", "is-rare")])
def test_a_title_is_offered_as_a_rule_must_spell_it(game, title, typed):
    rows = f"name,{title}\nA,Y\nB,N"
    assert f'Did you mean `"{title}"`?' in findings(game(rows, count(typed)))
    assert score_of(game(rows, count(f'"{title}"'))) == 1


def test_neither_a_test_nor_a_counter_makes_it_so(game):
    test = 'test "Copies"\n  expect total qty of the deck is 25\n'
    assert main(["test", str(game("name,qty\nOtter,3\nHeron,4", more=test))]) == 0
    assert (
        score_of(game("name,qty\nOtter,3", "count of the deck + qty", more="counter qty = 1")) == 4
    )


@pytest.mark.parametrize(
    ("rows", "is_doubtful"),
    [
        ("name,Num\nA,8\nB,4\nC,4", True),
        ("name,qty,copies\nA,1,2\nB,3,4\nC,5,6", True),
        ("name,Number\nA,2\nB,4\nC,8", True),
        ("name,Qty (base game)\nA,8\nB,4\nC,4", True),
        ("name,print_count\nA,8\nB,4\nC,4", True),
        ("name,Quanity\nA,8\nB,4\nC,4", True),
        ("name,Qty\nA,four\nB,two\nC,one", True),
        ("name,Number\nA,1\nB,2\nC,3", False),
        ("name,Quality,Country,Mount\nA,8,8,8\nB,4,4,4\nC,4,4,4", False),
    ],
)
def test_a_column_that_may_be_the_copies_is_pointed_out(game, rows, is_doubtful):
    assert score_of(game(rows)) == 3
    assert ("not read as the number of copies" in findings(game(rows))) == is_doubtful


@pytest.mark.parametrize("cells", ["small large", "$5 $100", "-5 3"])
def test_an_amount_that_cannot_be_the_copies_is_a_column_like_any_other(game, cells):
    assert copies_in(game("name,Amount\nA,{}\nB,{}".format(*cells.split()))) == {"A": 1, "B": 1}


def test_an_amount_in_the_rules_file_is_not_silently_the_copies(game):
    path = game("name\nA", more="cards Money\n  | name | amount |\n  | Five | 5 |\n")
    assert "so it is read as the number of copies" in findings(path)


def test_of_two_quantities_the_one_that_no_rule_reads_is_the_copies(game):
    path = game("name,Qty,Amount\nA,4,10\nB,2,20", "total amount of the deck")
    assert (score_of(path), findings(path)) == (80, "")


def test_variants_change_the_copies_by_either_title(game, tmp_path):
    game("name,qty\nA,3\nB,3\nC,3\nD,3")
    change = "change cards Goods\n  | name | {} |\n  | A | {} |\n  | {} | 1 |\n"
    (tmp_path / "one.rules").write_text('extends "game"\n' + change.format("count", 5, "B"))
    two = 'extends "one"\nremove card D\n' + change.format("qty", 7, "C")
    (tmp_path / "two.rules").write_text(two)
    assert copies_in(tmp_path / "one.rules") == {"A": 5, "B": 1, "C": 3, "D": 3}
    assert copies_in(tmp_path / "two.rules") == {"A": 7, "B": 1, "C": 1, "D": 0}


def test_names_built_from_columns(game):
    rows = "Fruit\nsize,fruit,points\nSmall,Plum,1\nLarge,Plum,3\n,Pear,4\nSmall,Plum,1"
    path = game(rows, traits=', named "{size} {fruit}"')
    assert copies_in(path) == {"Small Plum": 2, "Large Plum": 1, "Pear": 1}
    assert "Did you mean `size`?" in findings(game(rows, traits=', named "{sise} {fruit}"'))
    assert ', named "{size}"' in findings(game(rows))


ANSWERS = "Y/N y/ WAHR/FALSCH VRAI/FAUX Ja/Nein Sí/No S/N ✓/ ✔️/✗ ✓/x x/ X/- 1/0 1/ yes/0 TRUE/n"


@pytest.mark.parametrize("forms", ANSWERS.split())
def test_yes_and_no(game, forms):
    yes, no = forms.split("/")
    rows = f"name,count,fragile\nWool,3,{no}\nPot,2,{yes}"
    holds = ["fragile", "fragile is yes", "it is fragile", "breaks", "not (fragile is no)"]
    score = " + ".join(f"{10**i} * ({count(each)})" for i, each in enumerate(holds))
    score += " + (100000 if (first of Pot in the deck) is fragile)"
    score += " + (100000 if the deck has 2 (fragile))"
    assert score_of(game(rows, score, more="define breaks of c = fragile of c")) == 222222


def test_rules_that_name_the_letter_or_add_up_the_ones(game):
    rows = "name,count,fragile,stars\nWool,3,N,1\nPot,2,Y,0"
    assert score_of(game(rows, f"{count('fragile is Y')} + 10 * ({count('fragile')})")) == 22
    assert printed(game(rows, count("fragile is Y")), "Pot") == {"fragile", "stars"}
    assert score_of(game(rows, "total stars of the deck")) == 3


@pytest.mark.parametrize(
    "score", [count("kind"), count("it is kind"), "1 if the deck has 2 (kind)"]
)
@pytest.mark.parametrize("rows", ["A,Cloth\nB,Spice", "A,Y\nB,N\nC,maybe\nD,"])
def test_a_column_of_names_is_no_condition(game, rows, score):
    with pytest.raises(rulesrun.RulesError, match=r"`kind` holds names .* not yes or no"):
        rulesrun.load(game("name,kind\n" + rows, score))


def test_a_column_with_blanks_still_says_whether_it_is_filled_in(game):
    path = game("name,kind\nA,Cloth\nB,Spice\nC,", count("kind"))
    assert score_of(path) == 2 and "`kind is not nothing`" in findings(path)
    assert findings(game("name,kind\nA,Cloth\nB,Spice\nC,", count("kind is not nothing"))) == ""


@pytest.mark.parametrize(
    "cell", ['"Flying, Haste"', "Haste;Flying", "Flying / Haste", "Flying|Haste", "Flying • Haste"]
)
@pytest.mark.parametrize(
    ("condition", "cards"),
    [
        ("Flying", 6),
        ("Haste", 5),
        ("keywords is Haste", 5),
        ("keywords is not Flying", 1),
        ("keywords has Flying or Haste", 7),
        ("keywords is wanted", 6),
        ("keywords is in (Flying, Goods)", 6),
        ("keywords is not in (Haste, Goods)", 2),
    ],
)
def test_several_names_in_a_cell(game, cell, condition, cards):
    rows = f"name,count,keywords\nFox,1,Haste\nBat,2,Flying\nHawk,4,{cell}"
    assert score_of(game(rows, count(condition), more="counter wanted = Flying")) == cards


def test_cells_that_only_look_like_several_names(game):
    rows = 'name,needs\nWood,\nStone,\nHut,"Wood, Stone"'
    assert score_of(game(rows, count("Wood"))) == 1
    assert "`needs has Wood`" in findings(game(rows, count("Wood")))
    assert score_of(game(rows, count("needs has Wood"))) == 1
    rows = 'name,kind\nA,Salt\nB,"Salt, Pepper"'
    assert score_of(game(rows, count("Salt") + " + 10 * " + count('"Salt, Pepper"'))) == 11
    rows = "name,kind\nA,Flying\nB,Haste\nC,Flying and Haste"
    assert "`Flying and Haste` is read as one name" in findings(game(rows, count("Flying")))


@pytest.mark.parametrize("none", ["-", "–", "—", "n/a", "N/A"])
def test_a_dash_is_none(game, none):
    path = game(
        f"name,cost,kind,text\nHut,{none},{none},{none}\nMill,2,Farm,Grinds.",
        "total cost of the deck + 10 * " + count("kind is nothing"),
    )
    assert score_of(path) == 12
    assert rulesrun.load(path).rules.faces[0].attributes == {}


def test_a_dash_may_be_a_name(game):
    assert score_of(game("name,sign\nMinus,-\nTimes,*", count('sign is "-"'))) == 1


WIDE = (
    "id,name,cost,kind,rarity,deck,ratio,mana,art_x,art_x,calc,players,"
    + ",".join(f"tool {n}" for n in range(80))
    + "\n7,Hut,1,Farm,Rare,Base,1.333,2G,5,6,#REF!,2+,left"
    + "\n8,Mill,2,Town,Common,Base,0.5,3,5,6,1,3+"
)


def test_columns_for_other_tools_neither_stop_the_game_nor_land_on_the_card(game):
    score = "total cost of (the deck where Farm or Base)"
    assert score_of(game(WIDE, score)) == 3
    assert findings(game(WIDE, score)) == ""
    assert printed(game(WIDE, "total cost of (the deck where Farm)"), "Hut") == {"cost", "Farm"}
    assert printed(game(WIDE, traits=", showing rarity and cost"), "Hut") == {"cost", "Rare"}
    assert "Did you mean `rarity`?" in findings(game(WIDE, traits=", showing rarty"))


def test_a_narrow_list_keeps_what_looks_like_part_of_a_card(game):
    rows = "name,id,rarity,drawn by\nHut,7,Rare,https://example.org/a.png"
    assert printed(game(rows), "Hut") == {"Rare"}


@pytest.mark.parametrize(
    ("rows", "score", "message"),
    [
        (WIDE, "total ratio of the deck", "`1.333` could mean thousands or decimals"),
        (WIDE, "total mana of the deck", "`2G` is not one"),
        (WIDE, "total art_x of the deck", "Two columns are called `art_x`"),
        ("name,count,Count\nA,1,2", "1", "Two columns are called `Count`"),
        ("name,cost\nA,1\nA,2", "total cost of the deck", "also at"),
        ("name,text\nA,One.\nA,Two.", "1", "with another `text`"),
        ("name,count\nA,2\nA,2", "1", "already in this table"),
        ("name,qty\nA,2\nB,-", "1", "`-` is not a number of copies"),
        ("name,qty\nBirds,\nA,2", "1", "may be a note or a heading"),
        ("name,qty\nA,1.000", "1", "thousands"),
        ("name,kind\nA,Farm\nB,#NV", count("Farm"), "formula"),
        ("name,kind\nA,Farm\nB,#I/T", count("Farm"), "formula"),
        ("name,kind\nA,Farm\nB,Fehler:502", count("Farm"), "formula"),
        ("name,text\nA,#WERT!", "1", "formula"),
        ("name,cost\n#¡REF!,1", "1", "formula"),
        ("name,cost\nA,Err:502", "total cost of the deck", "formula"),
        ("name,cost\nA,#SPILL!", "total cost of the deck", "formula"),
        ("name,symbol\nA,??", "1", "CSV UTF-8"),
    ],
    ids=lambda value: value[:30],
)
def test_what_could_change_the_game_is_reported_at_its_cell(game, rows, score, message):
    (found,) = rulesrun.check_file(game(rows, score))
    assert message in found.message + found.hint
    assert found.span.source.path.endswith("cards.csv")


def test_a_hash_sign_alone_is_no_failed_formula(game):
    path = game("name,symbol,text\n#Winning!,###,#Blessed?")
    assert (copies_in(path), findings(path)) == ({"#Winning!": 1}, "")


def test_a_range_is_not_silently_one_card(game):
    def found(rows, score="1"):
        return findings(game("value\n" + rows, score, ', named "{value}"'))

    assert "cards.csv:2:1: error: `3 to 35` is read as one name" in found("3 to 35")
    assert found("1 to 3\n4 to 6").count("warning: ") == 2
    assert found("3 to 35", count('"3 to 35"')) == found("1-2\n1-3") == found("50-50") == ""


@pytest.mark.parametrize(("encoding", "word"), [("mac-roman", "BŠr"), ("cp1252", "Bär")])
def test_a_guessed_encoding_gets_a_note(game, encoding, word):
    (note,) = rulesrun.check_file(game("name,count\nFuchs,1\nBär,2\n", encoding=encoding))
    assert (note.severity, note.span.line, note.span.text) == ("note", 3, word)
    assert "Windows-1252" in findings(game("name,count\nBär,viele\n", encoding=encoding))


def test_check_says_how_it_read_the_list(game, capsys):
    rows = "Card,Qty,price,kind,fragile,text,id,ratio\nWool,3,1,Cloth,N,,1,0.5\nPot,2,2,Clay,Y,,2,1"
    assert main(["check", str(game(rows, "total price of (the deck where fragile)"))]) == 0
    head, *lines = (" ".join(line.split()) for line in capsys.readouterr().out.splitlines())
    assert head.endswith("cards.csv: 2 different cards, 5 in all")
    assert lines[:8] == [
        "card names: Card",
        "copies: Qty",
        "numbers: price, id",
        "names: kind",
        "yes or no: fragile",
        "looks: text",
        "not read: ratio",
        "left off the card: id",
    ]


def test_the_example_survives_excel():
    data = (ROOT / "examples/spreadsheet/goods.csv").read_bytes()
    # Without the mark Excel reads Windows-1252. Where it expects semicolons, it takes each row
    # for one cell, and would put quotes around a row that holds any.
    assert data.startswith(b"\xef\xbb\xbf") and b'"' not in data and b";" not in data


def test_a_game_saved_in_the_first_edition_keeps_its_reading():
    state = saved.load(ROOT / "tests/data/saved-card-list.json").match.state
    # One copy of each of 4 rows; all 4 are fragile; 1 is Flying; a dash is a kind.
    assert state.scores == [4411]
