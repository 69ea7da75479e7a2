"""Many days under each of several settings, and what they say together."""
