"""How large a season is, and may be."""

from barlang_shared.errors import BadInput

DEFAULT_DAYS_IN_A_ROW = 30
DEFAULT_RUNS = 100
MOST_RUNS = 100_000
# Each day's reserve is kept, for the chart.
MOST_DAYS_IN_ALL = 10_000_000


def check_size(days: int, runs: int, combinations: int) -> None:
    if (total := days * runs * combinations) > MOST_DAYS_IN_ALL:
        raise BadInput(
            f"that makes {total:,} days in all: keep to {MOST_DAYS_IN_ALL:,}, "
            "with fewer days, runs or combinations"
        )
