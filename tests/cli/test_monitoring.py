"""`status --check`, `/healthz` and `/metrics`, which must agree."""

import json
import re
from importlib.metadata import version
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from prometheus_client.parser import text_string_to_metric_families

from barlang.cli.main import main
from barlang_shared.bus.heartbeat import Heartbeat, beat
from barlang_shared.bus.watch import faults, read_floor, read_health
from tests.support.dens import charter, fake_bus
from tests.support.in_process import InProcessDen
from tests.support.served import DEALERS, PLAYERS, ROOT
from tests.support.waiting import wait_until


def get(url):
    try:
        response = build_opener(ProxyHandler({})).open(url, timeout=30)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode()


def test_the_three_checks_follow_the_den(served, redis_server, capsys):
    def check():
        return main(["status", "--check", "--redis-url", redis_server.url]), capsys.readouterr().err

    def metrics():
        families = text_string_to_metric_families(get(f"{page}metrics")[1])
        return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}

    served.settings["hours"] = 0.5
    [web] = served.serve("web", port=0)
    dealer = served.start()["dealer"]
    page = wait_until(lambda: re.search("http://.*/", web.output()), "the page")[0]
    served.wait_for_floor(lambda floor: floor.staff)
    assert (check(), get(f"{page}healthz")) == ((0, ""), (200, "ok\n"))

    served.command("feed", ROOT / "examples" / "players.csv")
    served.wait_for_closing()
    found, closing = metrics(), served.events("day_closed")[0]
    assert found["barlang_can_play",] == found["barlang_processes", "dealer"] == 1
    assert found["barlang_events_total",] == closing["seq"]
    assert found["barlang_money_dollars", "reserve"] == float(closing["reserve"])
    manual = (ROOT / "docs" / "monitoring.md").read_text("utf-8")
    assert {name for name, *_ in found} == set(re.findall(r"`(barlang_\w+)", manual))

    dealer.terminate()
    dealer.wait()
    for (status, said), failed in ((check(), 1), (get(f"{page}healthz"), 503)):
        assert status == failed and "no dealer worker is running" in said
    assert metrics()["barlang_can_play",] == 0

    redis_server.kill()
    for (status, said), failed in ((check(), 1), (get(f"{page}healthz"), 503)):
        assert status == failed and "no broker answers" in said
    assert metrics() == {("barlang_up",): 0, ("barlang_can_play",): 0}


def test_another_programs_redis_url_stops_only_what_uses_redis(monkeypatch, capsys):
    monkeypatch.setenv("REDIS_URL", "valkey://127.0.0.1:1")
    assert main(["run", str(PLAYERS), str(DEALERS), "--hours", "0.1", "--quiet"]) == 0
    assert main(["status"]) == 2
    assert "REDIS_URL should look like" in capsys.readouterr().err


def test_a_den_with_no_staff_cannot_play(tmp_path):
    den = InProcessDen(fake_bus(), tmp_path, charter(staff=())).settle()
    for runner in den.runners.values():
        runner.beat()
    [cause] = faults(read_floor(den.bus), read_health(den.bus))
    assert "barlang hire" in cause


def test_status_shows_the_version_of_each_process(served, capsys):
    def run_status(*flags):
        assert main(["status", *flags, "--redis-url", served.settings["redis_url"]]) == 0
        return capsys.readouterr().out

    served.start()
    beat(served.bus, Heartbeat("dealer", "newer", release="9.9.9"))
    assert re.search(r"dealer worker +newer +9\.9\.9", run_status())
    status = json.loads(run_status("--json"))
    versions = [process["version"] for process in status["services"] + status["workers"]]
    assert versions.count(version("kartyabarlang")) == 4
