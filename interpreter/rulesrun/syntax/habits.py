"""Phrases that people bring from English or from programming, and what to write instead.

A pattern is matched against a line's keywords (syntax/words.py), with a space between each two, no
`the`, and `^` and `$` as words at the ends. Square brackets mark the phrase; the rest must stand
around it. NAME is one word, VALUE a stretch with no comparison in it, and TEST all up to a colon.
A hint has the designer's own words for these as {name}, {value} and {test}, and for whoever
`their` may mean as {player}, which fits only below a line that names one. The first pattern that
fits is used.
"""

from __future__ import annotations

from typing import NamedTuple


class Habit(NamedTuple):
    pattern: str
    # Words that mean the same and can take the phrase's place. Otherwise, there is advice.
    same: str = ""
    advice: str = ""


STEP = r"(?:\^|:|may)"
_COUNTED = "(?:has|choose)"
_SIGN = r"(?:\+|-|\*|/|mod)"
_IS_SUM = rf"(?=(?:(?!from )\S+ )+?{_SIGN} |(?:count|total|highest|lowest|value) )"
_MORE = "(?:greater|higher|larger|bigger|more)"
_LESS = "(?:fewer|lower|smaller|less)"
_NAMING = "let|define|counter|option|names|each|change|given"
_THEIR = "(?:their|his or her|his|her)"
WHOLE_DECK = (
    "To share out every card, write `deal all the deck to each player's hand`. For equal shares, "
    "`deal (count of the deck / count of players) cards from the deck to each player's hand`."
)
_MOVE = "Say which cards go where, like `move the top of the deck to the box`."
_PICK = "Let the player pick them, like `choose 2 cards from my hand into the box`, with your zone."
_OWN_VERBS = "move|draw|deal|shuffle|add|subtract|set|reveal|choose|end"
_DOES = "(?:draws|discards|gains|loses|takes)"
_TWO_STEPS = "Put each step on a line of its own."
_OPPONENT = (
    "With two players, write `the other player`. With more, pick one first: "
    "`choose another player as the rival`."
)
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
# Elsewhere, `Three` is more likely to be meant as a card.
_BEFORE_A_NUMBER = (
    r"(?:move|deal|draw|choose|take|add|subtract|repeat|costs|top|least|most|than|to"
    r"|has(?= \S+ cards?))"
)
_COMPARISONS = {
    "at least": rf">=|= >|{_MORE} than or equal to|no {_LESS} than",
    "at most": rf"<=|= <|{_LESS} than or equal to|no {_MORE} than",
    "more than": rf">|{_MORE} than|over|above",
    "less than": rf"<(?! >)|{_LESS} than|under|below",
}
_SAME_WORDS = {
    "is not": "!=|< >|isn ' t|aren ' t",
    "is": "==|equals|is equal to|is exactly",
    "is more than": "exceeds",
    "cannot": "can ' t|can not",
    "has": "contains|holds",
    "otherwise if": "elif",
    "otherwise": "else",
    "my": "your",
    "I": "you(?= has | is | can | cannot )",
    "me": "you",
    "yes": "true",
    "no": "false",
    "each player's": "every player 's",
}

# What stands in the way of reading a whole line as a rule or a declaration.
_DECLARATIONS = [
    Habit(r"\^ [winners :] (?:highest|lowest) TEST", "winner:"),
    Habit("winner : [(?:player |whoever )?(?:with |has )?(?:most|highest)]", "highest"),
    Habit("winner : [(?:player |whoever )?(?:with |has )?(?:fewest|least|lowest)]", "lowest"),
    Habit(
        r"winners? : [last(?: \S+)*]",
        advice="Write `winners: players`, which is all who are still in. Put a player out with "
        "`eliminate`, and add `end when count of players is at most 1`.",
    ),
    Habit(
        r"winners? : [first (?:player )?to(?: \S+)*]",
        advice="Say when it ends and who wins then, like `end when any player's coins is at least "
        "10` and `winner: highest coins`.",
    ),
    Habit(r"(?:\^|change) [each player has a] (?:zone|counter)", "each player has"),
    Habit(
        r"(?:\^|change) [each player has (?=\d)VALUE NAME] \$",
        "each player has counter {name} = {value}",
    ),
    Habit("winner : TEST then [most]", "highest"),
    Habit("winner : TEST then [fewest|least]", "lowest"),
    Habit(r"zone TEST : [face down|secret]", "hidden"),
    Habit("hidden [, face down]", advice="Leave this out: a `hidden` zone is face down."),
    Habit(r"zone TEST : [visible|public|open]", "face up"),
    Habit(
        r"zone TEST : (?:\S+ )*[shuffled]",
        advice="Leave this out, and shuffle it in `play`, like `shuffle the deck`.",
    ),
    Habit(
        r"\^ [at (?:start|beginning|end) of]",
        advice="Write it as a rule, like `when my turn starts` or `when my turn ends`.",
    ),
    Habit(r"\^ costs \d+ [NAME] \$", "from my {name}"),
    Habit(r"\^ [requires]", "only if"),
]

_VALUES = [
    Habit(rf"(?:is|not|{_COUNTED}) [(?!not )VALUE or (?:{_MORE}|above|over)]", "at least {value}"),
    Habit(rf"(?:is|not|{_COUNTED}) [(?!not )VALUE or (?:{_LESS}|below|under)]", "at most {value}"),
    *(Habit(f"(?:is|not|{_COUNTED}) [{old}]", new) for new, old in _COMPARISONS.items()),
    *(Habit(rf"[(?=\W)(?:{old})]", f"is {new}") for new, old in _COMPARISONS.items()),
    Habit(rf"{_COUNTED} [exactly NAME]", "{name}"),
    Habit(
        "[(?:someone|anyone|somebody|anybody|a player) (?:has|reaches)]",
        advice="Name the counter or zone, like `any player's coins is at least 10`.",
    ),
    Habit("(?:if|when|until|and|or) [(?:someone|anyone|somebody|anybody) 's]", "any player's"),
    Habit(
        "[someone|anyone|somebody|anybody]",
        advice="Say who. To let a player pick, write `choose a target from the players` above.",
    ),
    Habit(r"has (?:\S+ ){1,4}[totalling]", "that total"),
    Habit("[reaches]", "is at least"),
    *(Habit(f"[{old}]", new) for new, old in _SAME_WORDS.items()),
    *(Habit(f"{_BEFORE_A_NUMBER} [{word}]", str(n)) for n, word in enumerate(_NUMBERS.split())),
    Habit("[none]", advice="For no player write `nobody`, and for no card or name, `nothing`."),
    Habit("[(?:number|amount) of cards in]", "count of"),
    Habit("[(?:number|amount|size|length) of]", "count of"),
    Habit("[my NAME (?:'s )?(?:size|length)]", "count of my {name}"),
    Habit("[size|length]", advice="To count a pile, write `count of`, like `count of my hand`."),
    Habit("[sum] of", advice="Say what to add up, like `total value of my hand`."),
    Habit(r"[(?:max|maximum) \(]", "highest of ("),
    Habit(r"[(?:min|minimum) \(]", "lowest of ("),
    Habit("[max|maximum]", "highest"),
    Habit("[min|minimum]", "lowest"),
    Habit("[players? with most]", "players with highest"),
    Habit("[players? with (?:fewest|least)]", "players with lowest"),
    Habit("with [most]", "highest"),
    Habit("with [fewest|least]", "lowest"),
    Habit("[top NAME cards of]", "top {name} of"),
    Habit("[bottom(?: card)? of]", "first of"),
    Habit(
        r"[bottom \d+(?: cards)? of]",
        advice="Take them one at a time: `first of` a pile is its bottom card.",
    ),
    Habit(
        "[(?:first|last) card of|last of]",
        advice="Write `top of` for the card that arrived last, or `first of` for the bottom one.",
    ),
    Habit(r"random number [(?:from|between) NAME (?:to|and) VALUE]", "in ({name} to {value})"),
    Habit(r"random (?!number )\S+ [from|of]", "in"),
    Habit(r"(?!a )\S+ [random] (?:card|player|number)", "a random"),
    Habit(
        "[who]", advice="Write `where` and then a test, like `players where coins is more than 0`."
    ),
    Habit("[next player]", "(next of me)"),
    Habit(
        "[previous player]",
        advice="The seat before is `my right`, as long as play goes left and nobody is out.",
    ),
    Habit("[opponents]", "other players"),
    Habit("[opponent]", advice=_OPPONENT),
    Habit(f"where (?:TEST )?[{_THEIR}]", advice="For the one looked at, write `its`."),
    Habit(
        f"[{_THEIR} NAME]",
        advice="Say whose: `{player}'s {name}`, or `my {name}` for the player who is acting.",
    ),
    Habit(
        f"[{_THEIR} NAME]",
        advice="Say whose: `my {name}` for the player who is acting, or `each player's {name}`.",
    ),
    Habit(
        "[they|them|he|she|him]",
        advice="Say who: `{player}`, or `me` for the player who is acting.",
    ),
    Habit("[they|them|he|she|him]", advice="Say who. The player who is acting is `me`."),
]

_AMOUNTS = [
    Habit(rf"(?:move|deal|draw|choose) [{_IS_SUM}VALUE] \S+ from", "({value})"),
    Habit(rf"(?:up to|at least|at most) [{_IS_SUM}VALUE] \S+ from", "({value})"),
    Habit(rf"(?:take|up to) [{_IS_SUM}VALUE] actions?", "({value})"),
    Habit(rf"(?:has|at least|at most) [{_IS_SUM}VALUE] cards?", "({value})"),
    Habit(rf"(?:top|position) [(?=\S+ {_SIGN} )VALUE] of", "({value})"),
    Habit(
        r"(?:move|deal|draw|choose) [half] (?:of )?\S+",
        advice="Say how many, like `move (count of the deck / 2) cards from the deck to the box`.",
    ),
    Habit(r"deal [all(?: of)? \S+ (?:from|in)|(?:whole |entire )?\S+ to each]", advice=WHOLE_DECK),
    Habit("(?:move|reveal) [all (?:of )?cards (?:from|in) VALUE] (?:to|into|\\$)", "{value}"),
    Habit("(?:move|reveal) [all (?:of )?NAME (?:from|in)]", "{name} in"),
    Habit(r"[all of VALUE] (?:to|into|\$)", "{value}"),
    Habit(r"[all players] (?!has |is |'s )\S+", "players"),
    Habit("[all players 's]", "each player's"),
    Habit(
        "(?:draw|choose) [all]",
        advice="To take them all, move the pile itself, like `move the deck to my hand`.",
    ),
    Habit(
        "[all]",
        advice="A zone stands for all its cards, like `my hand`. To test them all, write "
        "`each player's hand is empty` or `my hand has no card where value is 1`.",
    ),
    Habit(
        rf"{STEP} move [NAME from]",
        advice="Say how many: `a {name} from` for one, or `{name} in` for all.",
    ),
]

_STEPS = [
    Habit(
        rf"{STEP} [draw] \S+ cards? \$",
        advice="Say where from and to, like `draw a card from the deck into my hand`. Or put "
        '`use "lib/everyday"` at the top of the file, which has this line.',
    ),
    Habit(r"\^ [unless TEST]", "if not ({test})"),
    Habit(r"\^ [(?:repeat )?while TEST]", "repeat until not ({test})"),
    Habit(r"\^ (?:otherwise )?if TEST [then|,] (?!\$)\S+", advice="Write a colon in its place."),
    Habit(r"\^ (?:otherwise )?if TEST [then] \$", advice="Leave it out."),
    Habit(rf"\^ (?!winner |change )TEST [then|and(?= (?:{_OWN_VERBS}) )]", advice=_TWO_STEPS),
    Habit(r"\^ [for each player(?: in turn)?] (?::|\$)", "each player in turn"),
    Habit(r"\^ [for each team] (?::|\$)", "as each team"),
    Habit(r"\^ [each player] (?::|\$)", "each player in turn"),
    Habit(
        r"\^ each (?:other )?player [(?!in |at |has |'s )\S+]",
        advice="Write the step with `I` and `my`, after `each player in turn:`. For example: "
        "`each player in turn: draw 2 cards from the deck into my hand`",
    ),
    Habit(
        rf"{STEP} [next player|(?!(?:{_OWN_VERBS}) )\S+(?: \S+)? {_DOES}]",
        advice="Say who with `as`, then write the step with `I` and `my`. For example: "
        "`as the next of me: draw 2 cards from the deck into my hand`",
    ),
    Habit(rf"{STEP} let \S+ [be]", "="),
    Habit(rf"{STEP} set VALUE [=]", "to"),
    Habit(rf"{STEP} [VALUE \+ = TEST]", "add {test} to {value}"),
    Habit(rf"{STEP} [VALUE - = TEST]", "subtract {test} from {value}"),
    Habit(rf"{STEP} [increase VALUE by TEST]", "add {test} to {value}"),
    Habit(rf"{STEP} [(?:decrease|reduce) VALUE by TEST]", "subtract {test} from {value}"),
    Habit(r"(?:if|until|when|where|expect|always :) TEST [=]", "is"),
    Habit(
        rf"{STEP} [(?!(?:{_NAMING}) )VALUE = TEST]",
        advice="To change a counter, write `set {value} to {test}`. "
        "To name a value, start the line with `let`.",
    ),
    Habit(r"choose \S+ \S+ [in|of]", "from"),
    Habit(r"choose [(?!a )\S+ or]", advice="To offer actions, leave out `choose`: `Buy or Sell`"),
    Habit(
        r"choose a \S+ [or]",
        advice="Name it once, and say where to look: `choose a target from the pile or the "
        "other players`. Then ask `if the target is a player`.",
    ),
    Habit(r"actions? : \S+ [,]", "or"),
    Habit(r"(?:move|deal|draw) TEST [onto|on to|on]", "to"),
    Habit(
        r"(?:move|deal|draw) TEST [face (?:up|down)]",
        advice="Leave this out. Who sees a card is up to its zone: `face up` or `hidden`.",
    ),
    Habit(
        r"shuffle VALUE [into]",
        advice="Write two steps, like `move my hand to the deck` and then `shuffle the deck`.",
    ),
    Habit(
        r"[deal] VALUE (?:damage|wounds?) to",
        advice="`deal` is for cards. Count damage, like `add 2 to the target's damage`.",
    ),
    Habit(rf"{STEP} [skip my next turn]", "skip the next turn of me"),
    Habit(
        rf"{STEP} (?:add|subtract|move|draw) TEST [for each]",
        advice="Put the `for each` first, like `for each card in my hand: add 1 to my coins`.",
    ),
    Habit(
        rf"{STEP} (?!otherwise )TEST [if]",
        advice="Put the `if` first, then a colon, then the step.",
    ),
]

# Verbs that are not in the language, unless the designer has a phase or action of that name.
VERBS = {
    "discard": f"{_PICK} For cards already known, write `move my hand to the box`.",
    "put|place|return|send": _MOVE,
    "destroy|remove|banish|exile|trash": f"{_MOVE} The `box` is for cards out of the game.",
    "create|spawn|summon": "Write it like `create 2 Gems in my hand`.",
    "gain|earn|get": "Write it like `add 2 to my coins`. For cards, use `draw` or `move`.",
    r"lose(?! game)": "Write it like `subtract 2 from my coins`.",
    "lose game|me lose": "To put a player out, write `eliminate me`.",
    "win(?: game)?|me win": "Write `end the game`. The `winner:` or `winners:` line says who won.",
    "pay|spend": "At the top of an action, write `costs 2 from my coins`, which must be "
    "affordable. Elsewhere, write `subtract 2 from my coins`.",
    r"take (?:a|\d+) (?!actions? )\S+|steal|give(?! a extra)": "For a counter, use `add` and "
    "`subtract`. For cards, write it like `move a card from the deck to my hand`.",
    "show": "Write `reveal`, like `reveal my hand`.",
    "look|peek": "Show the cards to that player, like `reveal the top of the deck to me`.",
    "flip|turn over": "To show a card, `reveal` it. To leave it face up, `move` it to such a zone.",
    "roll": "Write `let roll = a random number in (1 to 6)`.",
    r"stop(?= \$)": "Say what stops: `end the turn`, `stop repeating` or `end the game`.",
}

HABITS = [*_DECLARATIONS, *_AMOUNTS, *_VALUES, *_STEPS]
HABITS += [Habit("[']", advice='Put double quotes around text, or a name like "Fool\'s Gold".')]
