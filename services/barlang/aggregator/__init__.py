"""Merges the events of all services into one ordered log."""
