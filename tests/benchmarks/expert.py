"""How strong `expert` is, how long it takes to learn a game, and how soon it answers.

    python tests/benchmarks/expert.py [--games N] [smart | openspiel | hanabi | times] [GAME ...]

Exits with 1 if it misses a target. All times are CPU time.
"""

import argparse
import functools
import math
import os
import sys
import tempfile
import time
from pathlib import Path

import rulesrun
from rulesrun.bots import Seat, make_bot
from rulesrun.bots.compiling import bundle_of, fast, wake
from rulesrun.bots.lessons import lessons_of
from rulesrun.bots.objective import objective_of
from rulesrun.bots.scheduling import schedule_of
from rulesrun.engine import outcome
from rulesrun.engine.lab.runs import play_to_ends
from rulesrun.lab import estimates
from rulesrun.lab.estimates import Sums
from rulesrun.lab.wording import figure

sys.path.insert(0, str(Path(__file__).parent.parent / "support"))
from gin_peer import KNOCK, PASS, Table

ROOT = Path(__file__).parents[2]
RIVALRIES = ["beef", "churrascaria", "hearts", "gin-rummy", str(ROOT / "examples/duel.rules")]
BUNDLED = sorted(path.stem for path in ROOT.glob("games/*.rules") if "." not in path.stem)
# Seeds that played no part in tuning the bot.
FIRST_SEED = 1_000_000


def timed(work, *arguments):
    started = time.process_time()
    return work(*arguments), time.process_time() - started


@functools.cache
def learnt(title, players=None):
    game = rulesrun.load(title, players)
    lessons_of(game)
    bundle_of(game).prepare()
    return game


def played(game, lineups, games, first_seed=FIRST_SEED):
    """The games as they ended. Each deal is played by every lineup."""
    seeds = [first_seed + number // len(lineups) for number in range(games)]
    schedule = schedule_of(game, seeds, lineups, objective_of(game))
    plays = fast(game, play_to_ends)(game.build.program, schedule, game.build.reached).plays
    assert len(plays) == games, "a game broke or never ended"
    return plays


def pace(game, bot):
    """The seconds that a decision takes at a table of these bots."""
    games, seconds = 1, 0.0
    while seconds < 1:
        games *= 2
        plays, seconds = timed(played, game, [[bot] * game.players], games, 0)
    return seconds / sum(play.decisions for play in plays)


def equal_to_smart(game):
    """An `expert` that takes no longer than `smart`, and the pace of each."""
    allowed, budget = pace(game, "smart"), 100
    budget = int(budget * allowed / pace(game, f"expert:{budget}"))
    while (taken := pace(game, f"expert:{budget}")) > allowed and budget > 1:
        budget = max(1, int(0.95 * budget * allowed / taken))
    return f"expert:{budget}", taken, allowed


def contest(game, bot, rival, games, first_seed=FIRST_SEED):
    """One bot's share of wins and its lead, from each seat in turn. A deal is one observation."""
    seats = range(game.players)
    lineups = [[bot if seat == ours else rival for seat in seats] for ours in seats]
    deals, whole = games // len(seats), math.lcm(*range(1, len(seats) + 1))
    won, leads = [0] * deals, [0] * deals
    for number, play in enumerate(played(game, lineups, deals * len(seats), first_seed)):
        deal, ours = divmod(number, len(seats))
        winners, scores = outcome.winners(play.m), outcome.scores(play.m)
        won[deal] += whole // len(winners) if ours in winners else 0
        leads[deal] += len(seats) * scores[ours] - sum(scores)
    wins = estimates.share(Sums.of((won, [whole * len(seats)] * deals)), whole)
    return wins, estimates.mean(Sums.of((leads, [len(seats) * (len(seats) - 1)] * deals)))


def against_smart(titles, games):
    for title in titles or RIVALRIES:
        game = learnt(title)
        bot, taken, allowed = equal_to_smart(game)
        wins, lead = contest(game, bot, "smart", games)
        print(
            f"{Path(title).stem}: {bot} ({1000 * taken:.2f} ms a decision) against smart "
            f"({1000 * allowed:.2f} ms) wins {figure(wins, True)} of {games} games, "
            f"scoring {figure(lead, is_change=True)} against the others' mean"
        )
        yield wins["low"] > 1 / game.players and (title != "beef" or wins["value"] >= 0.35)


class GinMatch(Table):
    """One of our bots against `simple_gin_rummy_bot`, which sees OpenSpiel's copy of the hand."""

    def __init__(self, game, bot, seed, seat):
        import pyspiel

        peer = pyspiel.load_game("gin_rummy")
        super().__init__(game, peer, pyspiel.gin_rummy.GinRummyUtils(13, 4, 10), seed)
        self.seat, self.bot = seat, make_bot(bot, seed, seat)
        self.rival = pyspiel.make_simple_gin_rummy_bot(peer.get_parameters(), 1 - seat)

    def steer(self, legal):
        if self.ours.current_player == self.seat:
            actions = self.actions_of(self.bot.choose(Seat(self.ours)))
            # OpenSpiel refuses a third layoff in a row on one run.
            return actions if actions in legal else (PASS,)
        action = self.rival.step(self.theirs)
        if (action,) in legal:
            return (action,)
        return KNOCK, self.rival.step(self.theirs.child(action))


def gin_scores(game, bot, hands, first_seed=FIRST_SEED):
    """For each deal, the bot's score from each of the two seats."""
    for seed in range(first_seed, first_seed + hands // 2):
        matches = [GinMatch(game, bot, seed, seat) for seat in range(2)]
        for match in matches:
            match.play()
        yield [match.ours.scores[match.seat] for match in matches]


def gin_figures(deals):
    won = [sum(score > 0 for score in deal) for deal in deals]
    decided = [sum(score != 0 for score in deal) for deal in deals]
    points = estimates.mean(Sums.of((list(map(sum, deals)), [2] * len(deals))))
    return estimates.share(Sums.of((won, decided))), sum(decided), points


def against_openspiel(_titles, hands):
    for bot in ("expert:1", "expert"):
        wins, decided, points = gin_figures(list(gin_scores(learnt("gin-rummy"), bot, hands)))
        print(
            f"gin-rummy: {bot} against simple_gin_rummy_bot wins {figure(wins, True)} of the "
            f"{decided} decided hands in {hands}, scoring {figure(points, is_change=True)} a hand"
        )
    yield wins["value"] >= 0.4


def shared_score(game, bot, games, first_seed=FIRST_SEED):
    plays = played(game, [[bot] * game.players], games, first_seed)
    return estimates.mean(Sums.of(([outcome.scores(play.m)[0] for play in plays], [1] * games)), 0)


def at_hanabi(titles, games):
    for title in titles or ["hanabi"]:
        game = learnt(title)
        for bot in ("expert:1", "expert"):
            score = shared_score(game, bot, games)
            print(f"{title}: {game.players} of {bot} score {figure(score)} in {games} games")
        yield score["value"] >= 10


def answering_times(game, games):
    for seed in range(FIRST_SEED, FIRST_SEED + games):
        bots = [make_bot("expert", seed, seat) for seat in range(game.players)]
        state = game.new_state(seed)
        while not state.is_over:
            seat = Seat(state)
            move, seconds = timed(bots[seat.number].choose, seat)
            if len(seat.moves) > 1:
                yield seconds
            state.apply(move)


def times(titles, games):
    for title in titles or BUNDLED:
        with tempfile.TemporaryDirectory() as empty_cache:
            os.environ["RULESRUN_COMPILED"] = empty_cache
            game = rulesrun.load(title)
            wake(game)
            _, compiling = timed(bundle_of(game).prepare)
            _, learning = timed(lessons_of, game)
            del os.environ["RULESRUN_COMPILED"]
        moves = list(answering_times(game, max(1, games // 100)))
        print(
            f"{Path(title).stem}: compiles in {compiling:.1f} s, learns in {learning:.1f} s; "
            f"{1000 * sum(moves) / len(moves):.1f} ms a move, at most {1000 * max(moves):.0f}"
        )
        yield compiling + learning < 30 and max(moves) < 1


PARTS = {
    "smart": against_smart,
    "openspiel": against_openspiel,
    "hanabi": at_hanabi,
    "times": times,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", nargs="?", choices=PARTS)
    parser.add_argument("titles", nargs="*")
    parser.add_argument("--games", type=int, default=200)
    args = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    parts = [PARTS[args.part]] if args.part else PARTS.values()
    met = [is_met for part in parts for is_met in part(args.titles, args.games)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
