"""The pieces of the game, free of I/O."""

# Importing the shipped strategies registers them.
from barlang_shared.game import strategies as strategies
