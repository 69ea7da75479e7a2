"""Moved to `bus.watch`. This goes when its importers have followed."""

from barlang_shared.bus.watch import faults, waiting_for, warnings

__all__ = ["faults", "waiting_for", "warnings"]
