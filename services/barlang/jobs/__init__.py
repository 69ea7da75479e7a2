"""Slow work off the game's path, on RQ: the pages of served days, and the parts of studies."""
