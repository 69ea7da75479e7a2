import pickle

import pytest

from barlang import BadInput
from barlang.audit import Fault
from barlang_shared.settings import load_settings


@pytest.mark.parametrize("error", [BadInput("one", "two\x1b"), Fault("log", 3, 4, "why")])
def test_an_error_comes_out_of_a_process_pool_as_it_went_in(error):
    back = pickle.loads(pickle.dumps(error))
    assert (type(back), str(back), vars(back)) == (type(error), str(error), vars(error))


def test_a_strategy_files_own_error_keeps_its_lines(tmp_path):
    (file := tmp_path / "bot.py").write_text(r'raise ValueError("one\ntwo")')
    with pytest.raises(BadInput, match="ValueError: one\ntwo "):
        load_settings(strategy_file=file)
