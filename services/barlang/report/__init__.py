"""Sums up logged days: `reading` gives their accounts, and `day` and `days` word them."""
