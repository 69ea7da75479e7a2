"""Guesses about what a list does not say itself. A doubtful one gives a warning or an error."""
