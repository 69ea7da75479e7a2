"""The audit's public names."""

from barlang.analysis.audit import Account, Fault, audit

__all__ = ["Account", "Fault", "audit"]
