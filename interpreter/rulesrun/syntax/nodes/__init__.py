"""A class for each construct of the grammar, found by the rule's name: `repeat_until` is read as
RepeatUntil, whose fields are the rule's parts in order. syntax/tree.py has what they share."""

# ruff: noqa: F403
from rulesrun.syntax.nodes.bots import *
from rulesrun.syntax.nodes.cards import *
from rulesrun.syntax.nodes.combos import *
from rulesrun.syntax.nodes.declarations import *
from rulesrun.syntax.nodes.knowledge import *
from rulesrun.syntax.nodes.phrases import *
from rulesrun.syntax.nodes.steps import *
from rulesrun.syntax.nodes.teaching import *
from rulesrun.syntax.nodes.teams import *
from rulesrun.syntax.nodes.tests import *
from rulesrun.syntax.nodes.values import *
