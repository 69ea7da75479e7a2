"""The street and the ban list."""
