"""Which runs to make next, and what to blame: group testing, in pure functions.

The only state is `Runs`, what the program has drawn so far. Nothing here knows any graphics.
"""
