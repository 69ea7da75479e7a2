"""A process's own diagnostics, as opposed to the den's log of events."""

import logging

logger = logging.getLogger("barlang")


def log_to_stderr(name: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(f"{name}: %(message)s"))
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
