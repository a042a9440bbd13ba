"""A model of each kind of line, to show when one is not in the language."""

RULE_FORMS = (
    "A rule holds for every player, as `I`. It starts `when I ACTION`, `when I draw CARD`, "
    "`when CARD enters ZONE` (or `leaves`), `when my turn starts` (or `ends`), "
    "`when PHASE starts`, `when my COUNTER changes`, `when EVENT happens` or "
    "`when I am eliminated`."
)
RULE_NEEDS_A_MOMENT = (
    "A rule needs a moment when something happens, and may add a test, like `when my coins changes "
    "if my coins is at least 10`. For a test alone, start with `whenever`. For a bonus that lasts, "
    "write it like `while this is in my field, my Creatures get +1 attack`."
)
CARD_FORMS = (
    "A card's lines are its steps; rules like `when this leaves my field`; `reaction to Attack`; "
    "and standing effects like `while this is in my field, my other Creatures get +1 attack`, "
    "`my Spells cost 1 less` or `Attacks don't affect me`."
)
STRATEGY_FORMS = (
    "Its lines are like `always Buy`, `never Sell if my coins is 0`, `never choose Gem`, "
    "`prefer highest value during Draft` and `plays as smart`."
)

# By a line's first word.
DECLARATIONS = {
    "game": 'game "Gold Rush"',
    "players": "players 2 to 4",
    "teams": "teams of 2",
    "option": "option rounds = 3",
    "names": "names Seasons = Summer, Winter",
    "zone": "zone deck: hidden, starts with Goods",
    "each": "each player has zone hand: seen by owner",
    "counter": "counter pot = 0",
    "each counter": "each player has counter coins = 0",
    "define": "define wealth = total value of my hand",
    "phrase": "phrase destroy (victim): move the victim to the box",
    "card": "card Spark, with cost 1, type Spell: add 1 to my coins",
    "every": "every Spell: costs this card's cost from my mana",
    "while": "while the pot is 0, Spells cost 1 more",
    "whenever": "whenever my life is at most 0: eliminate me",
    "instead": "instead of drawing Gem",
    "score": "score: total value of my hand",
    "winner": "winner: highest score",
    "always": "always: the pot is at least 0",
    "test": 'test "What this checks"',
    "summary": 'summary: "Dig for gold, and get out in time."',
    "goal": 'goal: "Have the most gold."',
    "note": 'note on bag: "What is here is safe."',
    "show": "show wealth = total value of my hand",
    "bots": "bots prefer high wealth",
    "extends": 'extends "base-game"',
    "remove": "remove card Gem",
}
STEPS = {
    "deal": "deal 5 cards from the deck to each player's hand",
    "draw": "draw 2 cards from the deck into my hand",
    "move": "move my hand to the discards",
    "move some": "move 2 cards from the deck to the discards",
    "choose": "choose a rival from the other players",
    "pass": "pass each player's hand to the left",
    "set": "set the pot to 0",
    "add": "add 1 to my coins",
    "subtract": "subtract 1 from my coins",
    "let": "let prize = top of the deck",
    "say": 'say "{me} wins the round."',
    "offered": 'offered as "Pay {the price}"',
    "repeat": "repeat 3 times",
    "for": "for each card in my hand",
    "each": "each player in turn",
    "take": "take 2 actions: Buy or Sell",
    "turns": "take turns, until count of players is 1",
    "play": "play Spells",
    "swap": "swap my hand with my left's hand",
    "skip": "skip the next turn of the next of me",
    "give": "give an extra turn to me",
}
