"""What to suggest when a line is not in the language: the usual slips, and a model of each line."""

# Words and signs that people bring from English or from programming, and what to write instead.
HABITS = {
    ">": "Write `is more than`.",
    "<": "Write `is less than`.",
    ">=": "Write `is at least`.",
    "<=": "Write `is at most`.",
    "==": "Write `is`.",
    "!=": "Write `is not`.",
    "=": "To compare, write `is`. To change a counter, write `set NAME to VALUE`.",
    "'": 'Put double quotes around a name with spaces or apostrophes: "Like This".',
    "greater": "Write `more than`.",
    "higher": "Write `more than`.",
    "fewer": "Write `less than`.",
    "lower": "Write `less than`.",
    "equals": "Write `is`.",
    "else": "Write `otherwise`.",
    "elif": "Write `otherwise if`.",
    "unless": "Write `if not`.",
    "then": "Put a colon here, or indent the next line.",
    "while": "Write `repeat until`, with the opposite condition.",
    "down": "A face-down zone is `hidden`.",
    "you": "Write `I` or `me`.",
    "they": "Write `I` or `me`: a rule speaks for the player that it is about.",
    "your": "Write `my`.",
    "their": "Write `my`.",
    "sum": "Write `total COLUMN of`, like `total value of my hand`.",
    "number": "Write `count of`, like `count of my hand`.",
    "size": "Write `count of`, like `count of my hand`.",
    "length": "Write `count of`, like `count of my hand`.",
    "bottom": "The bottom card is `first of` the pile.",
    "last": "The last to arrive is `top of` the pile.",
    "max": "Write `highest`.",
    "min": "Write `lowest`.",
    "all": "Leave out `all`: `Coin in my hand` is every Coin there.",
    "draws": "Write it for `me`, like `each player in turn: draw ...` or `when I draw ...`.",
    "someone": "Write `any player's ...`, like `any player's hand is empty`.",
    "anyone": "Write `any player's ...`, like `any player's hand is empty`.",
    "reaches": "Write `is at least`.",
    "whose": "Write `where`, like `players where hand is empty`.",
    "who": "Write `where`, like `players where hand is empty`.",
    "true": "Write `yes`.",
    "false": "Write `no`.",
    "none": "Write `nothing` or `nobody`.",
}

VERBS = {
    "discard": "Write `move CARDS to ZONE`, with a zone for the discards.",
    "next": "Write `as the next of me:` and then the step.",
    "put": "Write `move CARDS to ZONE`.",
    "gain": "Write `add N to COUNTER`, or `move CARDS to ZONE`.",
    "lose": "Write `subtract N from COUNTER`.",
    "roll": "Write `let roll = a random number in (1 to 6)`.",
}
RULE_FORMS = (
    "A rule holds for every player, as `I`. It starts `when I ACTION`, `when I draw CARD`, "
    "`when CARD enters ZONE` (or `leaves`), `when my turn starts` (or `ends`), "
    "`when PHASE starts`, `when my COUNTER changes`, `when EVENT happens` or "
    "`when I am eliminated`."
)

# By a line's first word.
DECLARATIONS = {
    "game": 'game "Gold Rush"',
    "players": "players 2 to 4",
    "option": "option rounds = 3",
    "names": "names Seasons = Summer, Winter",
    "zone": "zone deck: hidden, starts with Goods",
    "each": "each player has zone hand: seen by owner",
    "counter": "counter pot = 0",
    "define": "define wealth = total value of my hand",
    "instead": "instead of drawing Gem",
    "score": "score: total value of my hand",
    "winner": "winner: highest score",
    "always": "always: the pot is at least 0",
    "test": 'test "What this checks"',
    "extends": 'extends "base-game"',
    "remove": "remove card Gem",
}
STEPS = {
    "deal": "deal 5 cards from the deck to each player's hand",
    "draw": "draw 2 cards from the deck into my hand",
    "move": "move my hand to the discards",
    "choose": "choose a rival from the other players",
    "pass": "pass each player's hand to the left",
    "set": "set the pot to 0",
    "add": "add 1 to my coins",
    "subtract": "subtract 1 from my coins",
    "let": "let prize = top of the deck",
    "say": 'say "{me} wins the round."',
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
