"""One hand of Gin Rummy, played on our engine and on OpenSpiel's at once."""

import random

from referee_cards import BY_SUIT, feed, piles

TAKE, DRAW, PASS, KNOCK = 52, 53, 54, 55
WORDS = {"Take": TAKE, "Draw": DRAW, "Take and Knock": KNOCK}
WORDS |= dict.fromkeys(["Pass", "Done", "Decline"], PASS)
STYLES = ["knock", "knock", "gin", "knock", "random", "knock", "wall", "knock", "gin", "take"]


class Table:
    """One game on both engines. A move of ours is one action of theirs, or two for a knock."""

    def __init__(self, game, peer, utils, seed):
        self.ours, self.theirs = game.new_state(seed), peer.new_initial_state()
        self.utils, self.seed, self.rng = utils, seed, random.Random(seed)
        self.style = STYLES[seed % len(STYLES)]
        # A patient opponent, who could knock but doesn't, makes undercuts.
        self.patient = seed % 3
        self.seen = set()
        table = piles(self.ours, BY_SUIT)
        feed(self.theirs, table["hand", 0] + table["hand", 1] + table["discards", None])
        self.deck = iter(table["deck", None])

    def actions_of(self, move):
        cards = [BY_SUIT.index(name) for name in move.cards]
        if move.action == "Meld":
            return (KNOCK + 1 + self.utils.meld_to_int(sorted(cards)),)
        if move.action == "Knock" and self.theirs.history()[-1] != KNOCK:
            return KNOCK, cards[0]
        return (cards[0] if cards else WORDS[str(move)],)

    def their_moves(self, is_wall):
        legal = {(action,) for action in self.theirs.legal_actions()}
        if (KNOCK,) in legal and not is_wall:
            legal.remove((KNOCK,))
            legal |= {(KNOCK, card) for card in self.theirs.child(KNOCK).legal_actions()}
        return legal

    def skip_unasked(self, moves):
        """We don't ask a player who can only pass, or only draw after two passes."""
        while (legal := self.theirs.legal_actions()) in ([PASS], [DRAW]) and moves != {(*legal,)}:
            self.apply_theirs(legal)

    def apply_theirs(self, actions):
        for action in actions:
            self.theirs.apply_action(action)
            if self.theirs.is_chance_node():
                feed(self.theirs, [next(self.deck)])

    def step(self):
        moves = {self.actions_of(move): move for move in self.ours.legal_moves()}
        is_laying_off = any(move.action == "Lay Off" for move in moves.values())
        if not is_laying_off:
            self.skip_unasked(set(moves))
        elif self.theirs.current_player() != self.ours.current_player:
            self.apply_theirs([PASS])
        assert self.ours.current_player == self.theirs.current_player(), self.seed
        legal = self.their_moves(is_wall=(PASS,) in moves)
        assert legal <= set(moves), self.seed
        for extra in set(moves) - legal:
            self.seen.add(self.explain(extra, moves[extra]))
        actions = self.steer(sorted(legal))
        if moves[actions].action in ("Lay Off", "Take and Knock"):
            self.seen.add(moves[actions].action)
        self.ours.apply(moves[actions])
        self.apply_theirs(actions)

    def explain(self, actions, move):
        """Fails unless this is the one kind of move that we allow and OpenSpiel doesn't."""
        assert move.action == "Lay Off", (self.seed, move)
        (card,), recent = actions, self.theirs.history()[::-1]
        laid_off = set(recent[: recent.index(PASS)])
        assert {card - 1, card - 2} <= laid_off or {card + 1, card + 2} <= laid_off, self.seed
        return "third layoff in a row"

    def hand_and_upcard(self):
        seat = self.theirs.current_player()
        return list(self.theirs.hands()[seat]), self.theirs.upcard()

    def deadwood(self, hand, without):
        return self.utils.min_deadwood([card for card in hand if card != without])

    def steer(self, legal):
        hand, upcard = self.hand_and_upcard()
        if self.style == "random" or len(legal) == 1:
            return self.rng.choice(legal)
        if (TAKE,) in legal:
            helps = self.utils.min_deadwood([*hand, upcard]) < self.utils.min_deadwood(hand) - 5
            return (TAKE,) if helps or self.style == "take" else legal[1]
        if (PASS,) in legal or len(hand) <= 10:
            return self.rng.choice([move for move in legal if move != (PASS,)])
        if self.style == "take":
            return self.rng.choice(legal)
        best = min(legal, key=lambda move: (self.deadwood(hand, move[-1]), len(move)))
        is_eager = self.style == "knock" and self.theirs.current_player() != self.patient
        is_gin = self.style == "gin" and self.deadwood(hand, best[-1]) == 0
        return (KNOCK, *best) if (KNOCK, *best) in legal and (is_eager or is_gin) else best

    def play(self):
        while not self.ours.is_over:
            self.step()
        self.skip_unasked(set())
        assert self.theirs.is_terminal(), self.seed
        assert self.ours.scores == self.theirs.returns(), self.seed
        return self.seen | {self.ending()}

    def ending(self):
        table, knocked = piles(self.ours, BY_SUIT), list(self.theirs.knocked())
        if not any(knocked):
            if self.theirs.history()[-1] == TAKE:
                return "fifty pick-ups"
            return "wall" if self.theirs.history()[-1] == PASS else "thrown back"
        knocker = knocked.index(True)
        if not table["hand", knocker]:
            return "gin"
        return "undercut" if self.ours.scores[knocker] < 0 else "knock"
