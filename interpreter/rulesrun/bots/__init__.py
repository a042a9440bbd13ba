"""Players for any game."""

from rulesrun.bots.registry import BOT_NAMES, make_bot
from rulesrun.bots.seat import Bot, Seat

__all__ = ["BOT_NAMES", "Bot", "Seat", "make_bot"]
