"""A plan as the two files with which `honcho start` and `season` run its den."""

import json
import os
import re
from decimal import Decimal
from hashlib import sha256
from pathlib import Path

from barlang.output.spreadsheets import to_csv
from barlang.output.targets import Target, save
from barlang.plan.planner import Recommendation
from barlang.plan.request import plain_settings
from barlang.scenario import as_word
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.rules import Hire
from barlang_shared.settings import GAME_SETTINGS, OVERNIGHT_SETTINGS, ROSTER_SETTINGS, variable

SETTINGS_FILE, DEALER_FILE = ".env", "dealers.csv"

_HEADING = "# The den of `barlang plan`. The checksum of its dealer file: "
_FROM_THE_DEN = (*GAME_SETTINGS, *OVERNIGHT_SETTINGS)
_NAMES = "|".join(map(variable, ("dealers", "days", *_FROM_THE_DEN, *ROSTER_SETTINGS)))
_AS_WRITTEN = re.compile(rf"{re.escape(_HEADING)}(\w+)\n(({_NAMES})=.*\n)+")


def den_targets(folder: Path) -> list[Target]:
    """An earlier plan is replaced, unless its dealer file has been edited or its `.env` has gained
    a line, such as a password."""
    env = folder / SETTINGS_FILE

    def earlier_checksum() -> str | None:
        found = env.is_file() and _AS_WRITTEN.fullmatch(env.read_text("utf-8", "replace"))
        return found[1] if found else None

    return [
        Target(env, lambda _: bool(earlier_checksum())),
        Target(folder / DEALER_FILE, lambda it: _checksum(it.read_bytes()) == earlier_checksum()),
    ]


def write_den(recommendation: Recommendation, folder: Path) -> None:
    """Paths are written in full, so that the den can be started from any folder."""
    request, scenario = (
        recommendation.request,
        recommendation.trials.scenario(**recommendation.den.candidate),
    )
    settings = plain_settings(scenario)
    values = {
        "dealers": (folder / DEALER_FILE).resolve(),
        "days": request.size()["days"],
        **{name: settings[name] for name in _FROM_THE_DEN},
    }
    if encoding := request.settings.encoding:
        values["encoding"] = encoding
    if files := request.settings.strategy_file:
        values["strategy_file"] = os.pathsep.join(str(file.resolve()) for file in files)
    staff = to_csv(list(map(_row, recommendation.trials.base.staff_of(scenario))), "en")
    lines = [_HEADING + _checksum(staff)]
    lines += [f"{variable(name)}={_quoted(value)}" for name, value in values.items()]
    save(folder / DEALER_FILE, staff)
    save(folder / SETTINGS_FILE, "".join(f"{line}\n" for line in lines).encode())


def _checksum(content: bytes) -> str:
    return sha256(content).hexdigest()[:12]


def _row(hire: Hire) -> dict[str, object]:
    own = {name: getattr(hire, name) for name in ("till", "ante", "card_price")}
    dollars = {name: Decimal(amount) / DOLLAR for name, amount in own.items() if amount is not None}
    return {"name": hire.name, "role": "referee" if hire.referee else "dealer", **dollars}


def _quoted(value: object) -> str:
    """honcho and python-dotenv read JSON's quotes alike."""
    word = str(value).lower() if isinstance(value, bool) else as_word(value)
    return (
        word if re.fullmatch(r"[\w./-]+", word, re.ASCII) else json.dumps(word, ensure_ascii=False)
    )
