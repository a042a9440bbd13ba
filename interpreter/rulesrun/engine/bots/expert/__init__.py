"""The `expert` bot: it learns a game by playing itself, and searches with what it has learnt."""
