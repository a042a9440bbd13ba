"""Which meaning the rules have, where a correction has changed it.

A file on disk always has the latest. A saved game keeps the edition that it was played in, so that
its moves still replay. docs/saved-games.md lists what differs.
"""

FIRST = 1
LATEST = 2
