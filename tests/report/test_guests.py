"""The report of a served den with invited guests."""

import csv
import json
from fractions import Fraction
from pathlib import Path

from barlang.cli.main import main
from barlang.report.reading import read_day
from barlang_shared.game.rules import Hire
from barlang_shared.log.reader import open_log
from barlang_shared.messages.orders import Leave
from barlang_shared.messages.seats import hash_of
from tests.lobby.seats import DenWithSeats, plainly
from tests.support.dens import charter, fake_bus, honest, rules


def test_one_is_caught_lying_one_leaves_and_one_gives_up_in_the_queue(capsys):
    terms = charter(staff=[Hire("Piroska", referee=True)])
    den = DenWithSeats(fake_bus(), Path("logs"), terms, rules(ticks=12, capacity=4)).settle()
    den.invite("Hazug", "Távozó").feed([honest("Anna", 500), honest("Béla", 500)])

    def choose(seat):
        lies = (seat["name"], seat["question"]["kind"]) == ("Hazug", "declare")
        return "lie" if lies else plainly(seat)

    den.invite("Kinti").order(Leave(hash_of("Kinti")))
    den.play(choose, until=lambda: den.events("player_banned"))
    den.order(Leave(hash_of("Távozó"))).play(choose)
    den.feed([honest("Cili"), honest("Dénes")]).settle().close()
    assert [e["reason"] for e in den.events("player_left", player="Kinti")] == ["gave_up"]

    assert main(["report", "logs", "--day=1", "--json", "--players=home.csv"]) == 0
    day = json.loads(capsys.readouterr().out)
    players = {player["name"]: player for player in day["players"]}
    assert {name: (player["outsider"], player["left"]) for name, player in players.items()} == {
        "Hazug": (True, "ejected"),
        "Távozó": (True, "choice"),
        "Anna": (False, "closing"),
        "Béla": (False, "closing"),
    }
    assert (day["banned"], players["Hazug"]["lies_caught"]) == (["Hazug"], 1)
    gone = den.events("player_left", "player_ejected")
    taken = sum(Fraction(e["wallet"]) for e in gone if e["player"] in ("Hazug", "Távozó"))
    assert Fraction(day["house"]["outsider_profit"]) == taken - 200
    at_home = csv.DictReader(Path("home.csv").read_text("utf-8-sig").splitlines())
    assert {row["name"] for row in at_home} == {"Távozó", "Anna", "Béla"}

    with open_log("logs") as log:
        first, second = (read_day(log, number, count_street=True) for number in (1, 2))
    # The one who was caught stays on the street, and the one who gave up does not.
    assert (first.moments[-1].street, second.moments[0].street) == (1, 3)
