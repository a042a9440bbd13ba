"""`rulesrun balance`: what to ask of a game, how many games each question gets, and the answers."""
