"""Makes random programs that are mostly well typed, to reach deep into the checker and runtime."""

HEAD = """players 2 to 3
option limit = 2
names Moods = Calm, Wild
cards Goods, played from my hand to pile, recipes in price, lists in steps
  | name  | count | value | kind  | shiny | price  | steps |
  | Coin  | 6     | 1     | Metal | yes   |        | 1, 2  |
  | Gem   | 3     | 3     | Stone |       | 2 Coin | 3     |
  | Spell | 3     |       |       | no    | Gem    |       |
  | Ward  | 2     | -2    | Stone |       | Coin   |       |
combos Sets, reusing Gem
  | name | worth       | needs                |
  | Pair | total value | 2 cards of same kind |
  | Mix  | 2           | Coin + Gem           |
  | Heap | 1, 3, 6     | at least 2 Coin      |
zone deck: hidden, starts with Goods, refills from pile
zone pile: face up, may run out
zone heap: hidden, top card face up, may run out
each player has zone purse, fist: seen by owner, size hidden, may run out
each player has counter stash = 0, seen by owner
teams by coins
zone lane 1 to 3: face up or down, may run out
each player has zone shelf for each kind: face up, may run out
each player has zone hand: seen by owner, may run out
each player has zone row: hidden, may run out, starts with 1 Ward
each player has zone badge: seen by others, may run out
each player has counter coins = 0
each card has counter marks = 0
counter pot = 0
counter mood = Calm
counter boss = nobody
counter open = no
define wealth = total value of my hand
define double of x = x's value * 2
define gap of (one, other) = highest of (one - other, other - one)
phrase (someone) earns (sum) coins: as someone: add sum to my coins
phrase stow (things) inside (place): move things to place
score: my coins + my wealth
winner: highest total score of my team, then lowest count of hand
"""

RULES = {
    "number": "0|1|2|-1|limit|pot|my coins|turn-number|my actions-left|my wealth|count of (<cards>)"
    "|(<number> + <number>)|(<number> * <number>)|(<number> / <number>)|(<number> mod 3)"
    "|total value of (<cards>)|highest double of (<cards>)|(<card>)'s value|(<card>)'s marks"
    "|(<player>)'s coins|(<player>)'s seat|best Sets in (<cards>)|lowest of (<number>, 3)"
    "|(<number> if <truth> otherwise <number>)|total coins of (<players>)|(<player>)'s score"
    "|gap of (<number>, <number>)|my stash|position 2 of (<card>)'s steps"
    "|total worth of Sets in (<cards>)|count of every kind in (<cards>)",
    "truth": "open|yes|<number> is <number>|<number> is at least <number>|(<cards>) is empty"
    "|not <truth>|(<truth>) and (<truth>)|(<truth>) or (<truth>)|(<cards>) has <name>"
    "|(<card>) is <name>|(<player>) is in (<players>)|any player's hand has 2 cards"
    "|(<cards>) has cards that total (<number>) in value"
    "|(<players>) are a team|(<cards>) has (<card>)'s price"
    "|(<cards>) makes Pair|I can Buy|mood is <name>|(<card>)'s shiny|(<card>) is (<card>)"
    "|best Sets in my hand is more than best Sets in (<cards>)|no other player's coins is 1",
    "player": "me|me|my left|boss|current player|next of me|first of (<players>)|owner of (<card>)"
    "|(player whose seat is <number>)",
    "players": "players|everyone|other players|(<player>, me)|players where coins is <number>"
    "|(<players>) with highest wealth|(<players>) except me|my partners|my opponents",
    "name": "Coin|Gem|Stone|Calm|mood|((<card>)'s kind)|(name of best Sets in my hand)",
    "zone": "deck|pile|my hand|my hand|my row|my badge|box|(<player>)'s hand|my left's row"
    "|lane 2|lane number (1 + (<number>) mod 3)|my shelf for Stone|(<card>)'s zone"
    "|heap|my purse|my fist|(pile if <truth> otherwise my hand)",
    "card": "top of <zone>|first of (<cards>)|position 2 of <zone>",
    "cards": "<zone>|<zone>|everyone's hand|top 2 of <zone>|(<cards>) where value is <number>"
    "|(<cards>) preferring Stone|(<cards>) + (<cards>)|(<cards>) except (<card>)|every card"
    "|top of lanes|cards in (my shelves where it is not empty)|cards above (<card>)"
    "|(<cards>) where face up"
    "|each c in (<cards>) where pile has a card where value is c's value"
    "|Coin in (<cards>)|(<cards>) with lowest value|cards of best Sets in (<cards>)",
    "step": "move (<cards>) to <zone>|move (<card>) to <zone>|move (<card>) to bottom of <zone>"
    "|move (<cards>) to position (<number>) of <zone>|move (<number>) cards from <zone> to <zone>"
    "|deal 1 card from <zone> to each player's hand|draw (<number>) cards from <zone> into <zone>"
    "|draw a Coin from deck into my hand|shuffle <zone>|swap <zone> with <zone>"
    "|swap (<card>) with (<card>)|create (<number>) Gems in <zone>"
    "|deal 1 card from <zone> to each lane, face down|turn top of each lane face up"
    "|may choose a place from lanes or my shelves: move (<card>) to place"
    "|pass each player's hand to left|pass each player's row to (<player>)"
    "|reveal (<cards>) to (<players>)|reveal (<cards>)"
    "|reveal the kind of (<cards>) to (<players>)|reveal which cards in (<cards>) are Stone"
    "|secretly reveal (<cards>) to me|move (<cards>) to <zone>, in any order"
    "|choose an answer from (yes, no)|for each spell in (<cards>): may play spell"
    "|if my hand has Gem: reveal that my hand has Gem"
    "|if my hand has no Coin: reveal that my hand has no Coin|set pot to <number>"
    "|add <number> to my coins until my next turn|set mood to <name> until turn ends"
    "|set boss to <player>|set open to <truth>|add 1 to (<card>)'s marks"
    "|(<players>) earns (<number>) coins|may stow (<cards>) inside (<zone>)"
    "|add 1 to each player's coins|reset (<cards>)|add 1 to (<card>)'s value until turn ends"
    '|say "{<number>} {<cards>} {<player>} {<name>} {<truth>} {best Sets in my hand} {Moods}"'
    "|add <number> to my stash|choose any bid from 1 to 20000"
    "|choose any number of things from my purse into my fist"
    "|may choose a fee from (<card>)'s price in my hand into pile"
    "|eliminate <player>|bring back everyone|skip next turn of <player>|reverse turn order"
    "|give an extra turn to <player>|may choose a thing from (<cards>) into <zone>"
    "|may choose things from (<cards>) totalling (<number>) in value into <zone>"
    "|may choose 2 things from (<cards>) totalling at least (<number>) in double"
    "|deal all <zone> to each player's hand, starting with <player>"
    "|choose up to 2 things from (<cards>) into <zone>|may choose 2 things from (<cards>)"
    "|may choose a set from Sets in (<cards>) into pile|secretly choose n from 1 to 3"
    "|may choose a rival from (<players>)|may choose a feel from Moods|may Buy|may play Goods"
    "|may shuffle <zone>|Storm with <player>|force Rest|Extra|end the turn|end the game"
    "|may choose a target from (<cards>) or (<players>): if target is a card: move target to pile"
    "|may choose another player whose coins is <number>|Aim with <card>|Aim with <player>"
    "|stop taking turns|set pot to a random number in (1 to 3)|take up to 2 actions: Buy or Rest"
    "|move a random card in <zone> to pile|<head>: <step>|<head>: <step>|<head>: <step>",
    "standing": "other Stones in my hand get +1 value|this gets shiny|Coins in pile lose shiny"
    "|I get +1 wealth for each Gem in pile|Buy doesn't affect me|Spells don't affect this"
    "|my wealth becomes 2|this card's value becomes 3",
    "head": "if <truth>|repeat 2 times|for each item in (<cards>)|each player in turn|as <players>"
    "|as each team"
    "|each player at once|together|together, in the order (<player>) chooses",
    "rule": "when a card enters my hand|when Coin leaves pile: as players"
    "|when a card enters my shelves|when I draw Gem"
    "|when I Buy"
    "|when I play Goods|when Storm happens|when I am eliminated"
    "|when my turn starts|when my turn ends if <truth>"
    "|when Extra ends: as players"
    "|instead of Buy if <truth>|instead of drawing Coin"
    "|instead of Gem entering my hand|when the game ends: as players",
}
BODY = """play
  shuffle deck
  deal 3 cards from deck to each player's hand
  take turns, until turn-number is 6
    <step>
    prompt "{<number>} {<cards>}"
    take 2 actions: Buy or Rest or play Goods
    <step>
phase Extra
  as players: add <number> to pot
phase Aim with target
  if target is a player: add 1 to target's coins
  otherwise if target is Gem: add 1 to target's marks
action Rest
  <step>
action Buy
  choose a ware from (<cards>)
  offered as "{ware} {<player>}"
  choose a seller from (<players>)
  costs <number> from my coins if <truth>
  <step>
action Spell
  choose a victim from other players
  choose up to 2 wares from victim's row
  <step>
reaction Ward
  to Spell or Buy or Storm
  choose a goat from (<players>)
  redirect it to goat
reaction Dodge
  to Spell or Buy
  it doesn't affect me
reaction Object
  to Buy or Ward or Object if its player is not me
  cancel it
  <step>
event Storm with target
  as players: <step>
<rule>: <step>
<rule>: <step>
card Gem
  may shuffle <zone>
  while this is in my hand, <standing>
  when this leaves my hand: <step>
  when my turn ends if this is in my row: <step>
  reaction to Buy: <step>
every Stone: while this is in pile, <standing>
whenever the pot is more than 30: set pot to 0
whenever a Coin's marks is more than 1: reset it
final round when deck is empty
end when pot is more than 50
show luck = <number> if <truth>
"""


def make_program(chooser):
    return HEAD + _expand(BODY, chooser, 0)


def _expand(text, chooser, depth):
    start, *rest = text.split("<")
    for piece in rest:
        kind, after = piece.split(">", 1)
        options = RULES[kind].split("|")
        if depth > 2:
            options = sorted(options, key=lambda option: option.count("<"))[:3]
        start += _expand(chooser.choice(options), chooser, depth + 1) + after
    return start
