"""Testing a whole program: the suite, running it, random scenes and shrinking."""
