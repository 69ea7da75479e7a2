from unittest.mock import patch

import pytest

from barlang_shared.game.strategy import STRATEGIES, Guarded


@pytest.fixture(autouse=True)
def only_built_in_strategies():
    """As in a new process, whatever other tests have registered."""
    built_in = {name: each for name, each in STRATEGIES.items() if not isinstance(each, Guarded)}
    with patch.dict(STRATEGIES, built_in, clear=True):
        yield
