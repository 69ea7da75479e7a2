"""A person at a table of the real den, in a terminal.

`guest` is the terminal's side of a seat: it takes a `TableView` and gives a choice, wherever the
view comes from. It has the `narrator` tell the round, asks through a `menu`, and keeps the account
that `advice` explains. `visit` feeds it from a den in this process, and `link` from a served one.
"""
