import pytest

from rulesrun.syntax.words import article


@pytest.mark.parametrize(
    "words",
    [
        *("a unit", "a Unicorn", "a utility", "a euro", "a one-off", "a hero", "a card"),
        *("an uncle", "an urn", "an upgrade", "an unidentified", "an Hour", "an épée", "an onion"),
    ],
)
def test_the_article_goes_by_sound(words):
    assert article(words.split()[1]) == words.split()[0]
