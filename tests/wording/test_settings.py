import pytest

from barlang.experiment.request import SeasonRequest
from barlang_shared.wording.settings import setting_name


@pytest.mark.parametrize("name", SeasonRequest.VARIABLES)
def test_whatever_can_be_varied_has_a_hungarian_name(name):
    assert setting_name(name, "hu") not in (name, setting_name(name, "en"))
