"""The figures of a report. engine/lab/figures.py says what one game adds to each."""

from __future__ import annotations

import math

from attrs import frozen

# A figure's name, then the seat or the item that it is about.
Key = tuple[str | int, ...]


@frozen
class Figure:
    label: str
    is_share: bool = False


# The figures about the game as a whole. Their names are part of the JSON format.
OVERALL = {
    "ties": Figure("Tied games", is_share=True),
    "no_winner": Figure("Games that nobody wins", is_share=True),
    "unfinished": Figure("Unfinished games", is_share=True),
    "decisions": Figure("Decisions in a game"),
    "turns": Figure("Turns in a game"),
    "choices": Figure("Choices at a decision"),
    "forced": Figure("Decisions with one choice", is_share=True),
    "idle_turns": Figure("Turns with no choice", is_share=True),
    "winning_score": Figure("Winning score"),
    "score_spread": Figure("Gap from best score to worst"),
    "winning_margin": Figure("Gap from winner to runner-up"),
    "lead_changes": Figure("Lead changes in a game"),
    "comebacks": Figure("Wins from behind at halfway", is_share=True),
}
# What takes time at a table.
TIMED = ("choosing", "obeying", "shuffles")


def whole_win(players: int) -> int:
    """A win is counted as this many parts, so that any number of winners can split it exactly."""
    return math.lcm(*range(1, players + 1))
