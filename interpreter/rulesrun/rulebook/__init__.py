"""A draft of the rulebook for the box.

teller.py turns rules into prose, by the wordings in values.py, conditions.py and steps.py.
book.py and pieces.py arrange it, differences.py cuts it down for a variant, page.py lays it out.
"""
