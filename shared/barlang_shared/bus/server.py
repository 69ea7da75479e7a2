"""Moved to `bus.connection`. This goes when its importers have followed."""

from barlang_shared.bus.connection import check_version, eviction_risk

__all__ = ["check_version", "eviction_risk"]
