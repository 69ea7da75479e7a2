"""A person at a table of the real den, in a terminal.

`visit` runs the day. The den puts its questions to `person`, who asks them through a `menu` with
the solver's `advice`. The `narrator` tells what a player would see, and `score` keeps the account.
"""
