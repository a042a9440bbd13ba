"""A game that people play: it keeps its moves, so it can be undone, saved and replayed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from attrs import frozen

from rulesrun.api.game import Game, new_seed
from rulesrun.api.state import IllegalMove, State
from rulesrun.engine.machine import Machine
from rulesrun.engine.play import shared_table
from rulesrun.wording.moves import Move

# Who moved, and the move's label.
Played = tuple[int, str]


@frozen
class _Moment:
    """How things stood as a seat was asked."""

    seat: int
    # While players decide at once, the table as they began.
    table: Machine | None
    events: int
    chance: int
    known: list[int]

    @classmethod
    def of(cls, state: State, seat: int) -> _Moment:
        play = state.play
        return cls(seat, play.table, len(shared_table(play).log), play.m.chance, [*play.m.known])

    def goes_on_unseen(self, state: State) -> bool:
        """Whether the seat is asked on, with nothing told, left to chance or seen meanwhile."""
        play, seat = state.play, self.seat
        return (
            state.current_player == seat
            and play.table is self.table
            and play.m.chance == self.chance
            and not any(event.audience for event in shared_table(play).log[self.events :])
            and not any(
                (now & ~then) >> seat & 1
                for then, now in zip(self.known, play.m.known, strict=True)
            )
        )


class Match:
    """When players decide at once, their moves may arrive in any order. Each is held until the
    game reaches its seat, so `moves` is the same whoever was quickest."""

    def __init__(self, game: Game, seed: int | None = None) -> None:
        self.game = game
        self.seed = new_seed() if seed is None else seed
        self.state = game.new_state(self.seed, record=True)
        self.moves: list[Played] = []
        self.held: list[Played] = []
        # The seat of each move, in the order in which the moves arrived.
        self.order: list[int] = []
        # By seat: how many of its latest moves are steps of one that it has yet to finish, and
        # have shown nothing to anyone. Those can be taken back.
        self.open_steps = [0] * game.players
        # How long the log was before each of `moves`.
        self._log_lengths: list[int] = []

    def state_of(self, seat: int) -> State:
        """The state to take this seat's view and moves from, its held moves included."""
        state = self.state
        if not state.is_simultaneous or seat == state.current_player:
            return state
        if seat in state.deciding_players:
            state = state.asking(seat)
            for label in (label for who, label in self.held if who == seat):
                state.apply(state.move_named(label))
        return state

    def waiting_for(self) -> list[int]:
        """The seats with a move to make. It is secret: a view says what a seat may know of it."""
        return [s for s in self.state.deciding_players if self.state_of(s).current_player == s]

    def play(self, seat: int, move: Move | str) -> None:
        """Raises IllegalMove and changes nothing, or RulesError if the rules then break."""
        state = self.state_of(seat)
        if state.current_player != seat:
            raise IllegalMove(f"P{seat + 1} has nothing to decide now")
        move = state.move_named(str(move))
        before = _Moment.of(state, seat)
        if state is not self.state:
            state.apply(move)
        self.held.append((seat, move.label))
        self.order.append(seat)
        while due := next((p for p in self.held if p[0] == self.state.current_player), None):
            self.held.remove(due)
            self.moves.append(due)
            self._log_lengths.append(len(self.state.log))
            self.state.apply(self.state.move_named(due[1]))
        # After a decline, being able to go back would tell that nobody else had been asked.
        is_final = move == self.game.labeller.decline and not state.is_simultaneous
        is_open = not is_final and before.goes_on_unseen(state)
        self.open_steps[seat] = self.open_steps[seat] + 1 if is_open else 0

    def replay(self, moves: Iterable[Played]) -> int:
        """Plays moves for as long as they are legal, and returns how many were."""
        count = 0
        for seat, label in moves:
            try:
                self.play(seat, label)
            except IllegalMove:
                break
            count += 1
        return count

    def recall_order(self, order: Iterable[int]) -> None:
        """After a replay, takes the order of arrival from the match that was replayed."""
        left = Counter(self.order)
        seats = [*order, *self.order]
        self.order = []
        for seat in seats:
            if left[seat]:
                left[seat] -= 1
                self.order.append(seat)

    def first_made(self, count: int) -> list[Played]:
        """The first moves to have arrived, in the order of the game."""
        left = Counter(self.order[:count])
        made = []
        for seat, label in self.moves + self.held:
            if left[seat]:
                left[seat] -= 1
                made.append((seat, label))
        return made

    def log_length(self, count: int) -> int:
        """How many entries the log had after the first `count` moves."""
        return self._log_lengths[count] if count < len(self.moves) else len(self.state.log)

    def rewound(self, count: int) -> Match:
        """The same match as it stood after its first `count` moves."""
        earlier = Match(self.game, self.seed)
        earlier.replay(self.moves[:count])
        return earlier
