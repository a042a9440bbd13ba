"""How games are played, in numbers only, and in the subset of Python that native/ compiles."""
