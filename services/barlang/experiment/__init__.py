"""Plays many runs of several scenarios, and judges them: a study, a season, or a plan."""
