"""The den: its clock, its reserve, its staff, and the players who are standing."""
