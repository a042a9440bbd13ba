"""Uniformly random play through the public API, beside OpenSpiel in the same Python loop.

The engines take turns in short slices on one core and are timed in CPU seconds, so the ratios
hold even when the machine's speed drifts. OpenSpiel's chance steps count towards its time but
not towards its decisions.
"""

import argparse
import gc
import random
import sys
import time

import rulesrun

PEERS = {"hearts": "hearts", "crazy-eights": "crazy_eights", "gin-rummy": "gin_rummy"}
GAMES = [*PEERS, "beef", "churrascaria"]
SLICE_SECONDS = 0.1
STAGES = {"early": 0.1, "mid": 0.5, "late": 0.9}


class Ours:
    def __init__(self, game):
        self.game = game

    def play(self, rng, visit=None):
        """Plays one game, and returns the number of decisions."""
        state, decisions = self.game.new_state(rng.getrandbits(32)), 0
        while not state.is_over:
            if visit:
                visit(state)
            state.apply(rng.choice(state.legal_moves()))
            decisions += 1
        assert state.scores
        return decisions


class Peer:
    def __init__(self, game):
        self.game = game

    def play(self, rng, visit=None):
        state, decisions = self.game.new_initial_state(), 0
        while not state.is_terminal():
            if not state.is_chance_node():
                if visit:
                    visit(state)
                decisions += 1
            # In these games every chance outcome is equally likely.
            state.apply_action(rng.choice(state.legal_actions()))
        assert state.returns()
        return decisions


def interleave(jobs, seconds):
    """Runs each job for `seconds`. Gives its calls, and the sum of its results, per second."""
    totals = {key: [0, 0, 0.0] for key in jobs}
    for _ in range(max(1, round(seconds / SLICE_SECONDS))):
        for key, job in jobs.items():
            total, start = totals[key], time.process_time()
            while (spent := time.process_time() - start) < SLICE_SECONDS:
                total[0] += 1
                total[1] += job()
            total[2] += spent
    return {key: (calls / spent, work / spent) for key, (calls, work, spent) in totals.items()}


def playing(engine):
    rng = random.Random(0)
    return lambda: engine.play(rng)


def positions(engine, rng):
    found = []
    engine.play(rng, lambda state: found.append(state.clone()))
    return found


def cloning(engine, fraction):
    rng = random.Random(0)
    games = (positions(engine, rng) for _ in range(10))
    states = [game[int(len(game) * fraction)] for game in games] * 10

    def job():
        for state in states:
            state.clone()
        return len(states)

    return job


def engines_for(name):
    engines = {"rulesrun": Ours(rulesrun.load(name))}
    if name in PEERS:
        try:
            import pyspiel
        except ImportError:
            print("OpenSpiel is not installed, so there are no ratios.", file=sys.stderr)
        else:
            engines["OpenSpiel"] = Peer(pyspiel.load_game(PEERS[name]))
    return engines


def print_row(first, second, cells, form):
    print(f"{first:14}{second:10}" + "".join(f"{cell:>16{form}}" for cell in cells), flush=True)


def report_speed(names, seconds):
    print_row("game", "engine", ["games/s", "decisions/s", *(f"{s} clones/s" for s in STAGES)], "")
    for name in names:
        engines = engines_for(name)
        plays = interleave({who: playing(engine) for who, engine in engines.items()}, seconds)
        jobs = {
            (who, stage): cloning(engine, fraction)
            for who, engine in engines.items()
            for stage, fraction in STAGES.items()
        }
        clones = interleave(jobs, seconds / 6)
        rows = {who: [*plays[who], *(clones[who, s][1] for s in STAGES)] for who in engines}
        for who, row in rows.items():
            print_row(name, who, row, ",.0f")
        if len(rows) == 2:
            print_row(name, "ratio", [a / b for a, b in zip(*rows.values(), strict=True)], ".2f")


def report_memory(names, games):
    print_row("game", "", ["games", "live blocks"], "")
    batch = max(1, games // 10)
    for name in names:
        play = playing(Ours(rulesrun.load(name)))
        for played in range(1, games + 1):
            play()
            if played % batch == 0:
                gc.collect()
                print_row(name, "", [played, sys.getallocatedblocks()], ",")


def synthetic(cards=50, rules=20, turns=100):
    """A game in which each card is dealt once, and each rule fires once a turn."""
    return "\n".join(
        [
            "players 2",
            "cards Things",
            "  | name | value |",
            *(f"  | Thing{n} | {n % 7} |" for n in range(cards)),
            "zone deck: hidden, starts with Things",
            "each player has zone pile: face up",
            "each player has counter score = 0",
            "play",
            "  shuffle the deck",
            f"  deal {cards // 2} cards from the deck to each player's pile",
            f"  take turns, until turn-number is {turns}",
            "    choose a step from 1 to 3",
            "    add the step to my score",
            *(f"when my turn ends if my score is more than {-n}: add 1 to my score"
              for n in range(1, rules + 1)),
            "winner: highest score",
        ]
    )  # fmt: skip


def loading(text):
    return lambda: rulesrun.load("scaled.rules", texts={"scaled.rules": text})


def report_scaling(seconds):
    print_row("ten times the", "", ["load takes", "a game takes"], "")
    for what, size in {"cards": 200, "rules": 40, "turns": 200}.items():
        loads = [loading(synthetic(**{what: size * factor})) for factor in (1, 10)]
        plays = interleave({n: playing(Ours(load())) for n, load in enumerate(loads)}, seconds / 2)
        jobs = {n: lambda load=load: load().players for n, load in enumerate(loads)}
        rates = interleave(jobs, seconds / 2)
        print_row(what, "", [f"x{r[0][0] / r[1][0]:.1f}" for r in (rates, plays)], "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES, help="bundled games or rules files")
    parser.add_argument("--seconds", type=float, default=3, help="of play, per game and engine")
    check = parser.add_mutually_exclusive_group()
    check.add_argument(
        "--memory", type=int, nargs="?", const=100_000, metavar="N", help="memory over N games"
    )
    check.add_argument("--scaling", action="store_true", help="ten times the cards, rules, turns")
    args = parser.parse_args()
    if args.memory:
        report_memory(args.games, args.memory)
    elif args.scaling:
        report_scaling(args.seconds)
    else:
        report_speed(args.games, args.seconds)


if __name__ == "__main__":
    main()
