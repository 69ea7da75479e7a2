"""How to run a den: a search among its settings, confirmed on seeds that it never saw."""
