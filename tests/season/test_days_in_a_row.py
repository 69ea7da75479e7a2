import io
import json
from collections import Counter
from pathlib import Path

import pytest

from barlang.audit import audit
from barlang.cli.main import main
from barlang.coordinator.town import Calendar
from barlang.local import LocalDen
from barlang.roster import read_dealers, read_players
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS, from_dollars
from barlang_shared.game.names import ban_key
from barlang_shared.messages.log import encode_lines, number, to_record
from barlang_shared.settings import load_settings
from tests.support.dens import charter, crowd, honest, rules
from tests.support.served import DEALERS, PLAYERS, expected_log

RUN = ["run", str(PLAYERS), str(DEALERS), "--seed=7", "--quiet"]
LOG = Path("logs", "run", "events.jsonl")


class Days:
    def __init__(self, players, calendar, founded=None, **settings):
        founded, terms = founded or charter(), rules(**settings)
        den = LocalDen(founded, terms, players, calendar=calendar)
        self.records = [*map(to_record, number(den.batches()))]
        self.outcome = den.outcome

    def wallets(self, kind, day):
        found = (e for e in self.records if (e["type"], e["day"]) == (kind, day))
        return {event["player"]: from_dollars(event["wallet"]) for event in found}

    def count(self, kind):
        return Counter(event["type"] for event in self.records)[kind]


def test_those_who_can_pay_come_back_with_their_wallets_and_the_income():
    days = Days(crowd(), Calendar(2, income=DOLLAR), ticks=30)
    left, came = days.wallets("player_left", 1), days.wallets("player_arrived", 2)
    able = {name: wallet + DOLLAR for name, wallet in left.items() if wallet >= 4 * DOLLAR}
    assert came == able and len(able) < len(left)
    assert list(came) != list(able)


def test_one_who_stays_at_home_saves_up():
    players = [honest("Poor", 0), *(honest(name, 900) for name in "AB")]
    days = Days(players, Calendar(4, income=2 * DOLLAR))
    came = [days.wallets("player_arrived", day).get("Poor") for day in (2, 3, 4)]
    assert came == [None, None, 6 * DOLLAR]


def test_those_who_still_wait_go_first_and_bans_hold():
    days = Days(crowd(30), Calendar(2), cheat_rate=1)
    banned = {event["player"] for event in days.records if event["type"] == "player_banned"}
    first, second = (days.wallets("player_admitted", day) for day in (1, 2))
    waiting = [player.name for player in crowd(30) if player.name not in first]
    assert list(second)[:8] == waiting[:8]
    assert banned & first.keys() and not banned & first.keys() & second.keys()


def test_newcomers_are_copies_under_names_that_no_ban_covers():
    players = [honest("Anna", 70), honest("Anna #4", 80), honest("N" * 100, 90)]
    days = Days(players, Calendar(2, newcomers=30))
    new = list(days.wallets("player_arrived", 2).items())[-30:]
    assert len({ban_key(name) for name, _ in new} - {ban_key(p.name) for p in players}) == 30
    assert {wallet for _, wallet in new} == {player.wallet for player in players}


def test_a_wallet_beyond_the_limit_leaves_the_rest_at_home():
    days = Days([honest(name, MAX_DOLLARS) for name in "AB"], Calendar(2, income=900 * DOLLAR))
    assert set(days.wallets("player_arrived", 2).values()) == {MAX_DOLLARS * DOLLAR}


@pytest.mark.parametrize(
    ("wage", "players", "outcome", "opened"),
    [
        (0, crowd(), "lasted", 3),
        (900, crowd(), "unpaid_wages", 1),
        (150, crowd(), "no_funds", 1),
        (0, [honest("A", 900), honest("B", 1)], "no_guests", 1),
    ],
)
def test_a_run_ends_at_ruin_or_for_want_of_guests(wage, players, outcome, opened):
    days = Days(players, Calendar(3), charter(reserve=600), dealer_wage=wage, ticks=3)
    assert (days.outcome, days.count("day_opened")) == (outcome, opened)


def test_run_plays_the_days_of_a_season_into_one_sound_log(capsys, monkeypatch):
    monkeypatch.setenv("BARLANG_INCOME", "2.50")
    assert main([*RUN, "--hours=0.4", "--days=3", "--newcomers=2", "--dealer-wage=3"]) == 0
    said = capsys.readouterr().out
    settings = load_settings(seed=7, hours="0.4", dealer_wage=3)
    founded, terms = settings.charter(read_dealers(DEALERS).entries), settings.rules()
    calendar = Calendar(3, from_dollars("2.50"), 2)
    den = LocalDen(founded, terms, read_players(PLAYERS).entries, calendar=calendar)
    assert LOG.read_bytes() == encode_lines(number(den.batches()))
    assert audit(io.BytesIO(LOG.read_bytes())).days == 3
    reserve = from_dollars(json.loads(LOG.read_bytes().splitlines()[-1])["reserve"]) / DOLLAR
    assert "Days 1–3" in said and f"from $10,000.00 to ${reserve:,.2f}" in said
    assert f"${abs(reserve - 10_000):,.2f} after wages" in said and "came to $54.00" in said


def test_the_first_day_is_the_day_that_is_played_alone():
    assert main([*RUN, "--hours=1", "--days=2", "--income=9", "--newcomers=3"]) == 0
    assert LOG.read_bytes().startswith(expected_log(hours=1))


@pytest.mark.parametrize("pace", ["0", "0.001"])
@pytest.mark.parametrize(
    ("flags", "news"),
    [
        ("--reserve=300 --dealer-wage=900", "ruined on day 1"),
        ("--reserve=300 --dealer-wage=30", "ruined after day 1"),
        ("--ante=500 --lang=hu", "A vendégek 1 nap után elfogytak"),
    ],
)
def test_run_says_why_it_ended_early(capsys, flags, news, pace):
    assert main([*RUN, "--hours=0.2", "--days=5", f"--tick-seconds={pace}", *flags.split()]) == 0
    assert news in capsys.readouterr().out
    assert main(["audit", "logs/run"]) == main(["report", "logs/run"]) == 0


@pytest.mark.parametrize(
    "flag", ["--income=-1", "--income=0.001", "--income=nan", "--newcomers=x", "--newcomers=99999"]
)
def test_a_bad_night_is_refused_and_nothing_is_changed(capsys, flag):
    assert main([*RUN, "--days=99", flag]) == 2
    assert flag[2:].partition("=")[0] in capsys.readouterr().err and not Path("logs").exists()
