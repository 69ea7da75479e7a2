"""`none` and `off` unset a house rule or a wage, wherever a setting is read."""

from pathlib import Path

import pytest

from barlang_shared.errors import BadInput
from barlang_shared.settings import load_settings

OPTIONAL = ("seats", "stop_at_bust", "rake", "match_cap", "dealer_wage", "referee_wage")


@pytest.mark.parametrize("word", ["none", "OFF"])
@pytest.mark.parametrize("name", OPTIONAL)
def test_a_flag_or_a_variable_switches_off_what_the_file_sets(monkeypatch, name, word):
    unset, variable = load_settings().rules(), f"BARLANG_{name.upper()}"
    Path(".env").write_text(f"{variable}={2 if name == 'seats' else 1}\n", "utf-8")
    assert load_settings().rules() != unset
    assert load_settings(**{name: word}).rules() == unset
    monkeypatch.setenv(variable, word)
    assert load_settings().rules() == unset


def test_a_price_cannot_be_switched_off():
    with pytest.raises(BadInput, match="BARLANG_ANTE"):
        load_settings(ante="none")
