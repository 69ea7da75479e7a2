"""A person at a table of the real den, in a terminal."""
