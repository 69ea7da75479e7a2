"""What `--vary` asks for, multiplied out."""

from typing import NamedTuple

from barlang.scenario import Scenario, assignments
from barlang.scenario_request import VariedRequest
from barlang_shared.settings import Settings, read_settings

label = assignments


class Combination(NamedTuple):
    varied: dict[str, str]
    settings: Settings
    setup: Scenario


def combine(request: VariedRequest) -> list[Combination]:
    return [
        Combination(each.varied, read_settings(**{**request.given_settings, **own}), each)
        for each in request.scenarios()
        for own in [{name: each.varied[name] for name in each.varied if name in each.settings}]
    ]
