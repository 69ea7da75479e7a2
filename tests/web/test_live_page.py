"""The live page in Chromium, against served processes."""

import signal
from collections import Counter

from playwright.sync_api import expect

from barlang.web.log_view import LINES_A_PAGE, LINES_SHOWN
from barlang_shared.bus.lines import LINES_KEPT
from barlang_shared.bus.orders import submit
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.rules import Hire
from barlang_shared.messages.orders import HireDealers, OpenDay, feed_of
from barlang_shared.wording import words
from barlang_shared.wording.figures import dollars
from tests.support.dens import crowd
from tests.support.served import PLAYERS
from tests.support.waiting import wait_until
from tests.web.legibility import faults_at_every_width
from tests.web.servers import forgive_lost_requests, serve_web

# It lasts several minutes, so that it cannot end by itself under a slow test.
LONG_DAY = {"tick_seconds": 0.25, "hours": 80}


def hold_still(served, services):
    """Stop the den where it is, and give its last floor."""
    services["aggregator"].terminate()
    services["aggregator"].wait()
    return served.wait_for_floor(bool)


def expect_floor(page, floor):
    expect(page.locator("body")).to_have_attribute("data-seq", str(floor.seq))
    expect(page.locator(".dealer button")).to_have_text(list(floor.tables))
    tables = floor.tables.values()
    expect(page.locator(".till b")).to_have_text([dollars(table.till) for table in tables])
    cards = [str(card) for t in tables for hand in t.hands.values() for card in hand.cards]
    expect(page.locator(".seat .card")).to_have_text(cards)
    expect(page.locator("#street button")).to_have_text([name for name, _ in floor.queue])
    expect(page.locator("#bans button")).to_have_text(floor.latest_bans)
    last_line = page.locator("#lines span").last
    expect(last_line).to_be_visible()
    return last_line


def test_it_follows_a_den_from_before_its_first_feed_to_its_reset(served, page):
    served.settings |= LONG_DAY
    page.goto(serve_web(served).address)
    expect(page.locator("#alert")).to_contain_text("Not running: coordinator")
    expect(page.locator("#notice h2")).to_have_text("No den has begun its log yet")
    expect(page.locator("header")).not_to_contain_text("Day 1", use_inner_text=True)
    served.start()
    expect(page.locator("#alert")).to_be_hidden()
    expect(page.locator("#notice code")).to_contain_text(f"feed {PLAYERS}")

    served.command("feed", PLAYERS)
    expect(page.locator("#state")).to_have_text("open")
    expect(page.locator("#notice")).to_be_hidden()
    expect(page.locator("#clock")).not_to_have_text(page.inner_text("#clock"))
    expect(page.locator(".workers li")).to_have_count(1)
    expect(page.locator(".workers li")).not_to_contain_text("rounds: 0")
    expect(page.locator(".referee:visible")).to_have_count(2)

    served.command("close")
    last_line = expect_floor(page, served.wait_for_closing())
    expect(last_line).to_contain_text("The den closes by order.")
    expect(page.locator("#notice")).to_contain_text("The day is over")

    served.command("reset", "--yes")
    expect(page.locator("#notice")).to_contain_text("waiting for players")
    expect(page.locator(".table")).to_have_count(0)
    expect(page.locator("#lines span").first).to_contain_text("The den is founded")


def test_it_joins_in_mid_day_filters_and_outlives_its_server_and_redis(served, redis_server, page):
    served.settings |= LONG_DAY
    services = served.start()
    served.command("feed", PLAYERS)
    served.wait_for_tick(5)
    floor = hold_still(served, services)
    web = serve_web(served)
    page.goto(web.address)
    expect_floor(page, floor)

    page.get_by_role("button", name="Tóth Gábor", exact=True).click()
    others = page.locator("#lines li").filter(has_not_text="Tóth Gábor")
    expect(others).to_have_count(0)
    expect(page.locator("#lines li").last).to_contain_text("[Tóth Gábor]")
    assert not page.errors

    web.kill()
    expect(page.locator("#offline")).to_be_visible()
    (services["aggregator"],) = served.serve("aggregator")
    served.wait_for_tick(floor.tick + 2)
    later = hold_still(served, services)
    web = serve_web(served, port=web.port)
    expect_floor(page, later)
    expect(page.locator("#offline")).to_be_hidden()
    expect(others).to_have_count(0)
    forgive_lost_requests(page)

    said = len(web.output())  # A stalled machine may have made it lose Redis before.
    redis_server.kill()
    expect(page.locator("#alert")).to_contain_text("cannot be read from its broker")
    expect(page.locator("#state")).to_have_text("no signal")
    expect_floor(page, later)
    redis_server.start()
    served.serve("aggregator")
    expect(page.locator("body")).not_to_have_attribute("data-seq", str(later.seq))
    expect(page.locator("#alert")).to_be_hidden()
    assert web.output()[said:].count("at work") == 1


def test_a_tile_lists_what_it_counts_though_redis_has_dropped_the_lines(served, page):
    served.settings |= {"hours": 8}
    served.start()
    served.open_day()
    assert served.wait_for_closing().seq > 1.5 * LINES_KEPT
    page.goto(serve_web(served).address)
    for kind in ("lie_told", "cheat_caught"):
        players = [event["player"] for event in served.events(kind)]
        page.click(f".incident[data-type={kind}]")
        expect(page.locator(".incident[aria-pressed=true] b")).to_have_text(str(len(players)))
        expect(page.locator(f"#lines [data-kind={kind}]")).to_contain_text(players)
        expect(page.locator("#lines li")).to_have_count(len(players))
        expect(page.locator("#note")).to_be_hidden()
    page.click(".incident[data-type=table_closed]")
    expect(page.locator("#note")).to_have_text("none on this day")
    expect(page.locator("#lines li")).to_have_count(0)
    page.go_back()
    expect(page.locator("#lines li")).to_have_count(len(served.events("cheat_caught")))


def test_a_players_whole_day_is_reached_though_redis_has_dropped_the_lines(served, any_page):
    page = any_page
    served.settings |= {"hours": 8}
    served.start()
    served.open_day()
    dropped = served.wait_for_closing().seq - LINES_KEPT - 500
    address, lines = serve_web(served).address, page.locator("#lines li")

    early = served.events("player_left")[0]
    assert early["seq"] < dropped
    page.goto(f"{address}?player={early['player']}")
    expect(lines.last).to_contain_text("goes home")

    events = served.events()
    [(player, _)] = Counter(e["player"] for e in events if "player" in e).most_common(1)
    whole = [e for e in events if player in e.get("players", [e.get("player")])]
    page.goto(f"{address}?player={player}")
    expect(page.locator("#note")).to_have_text("Only the latest lines are shown.")
    for shown in range(LINES_SHOWN, len(whole), LINES_A_PAGE):
        expect(lines).to_have_count(shown)
        page.click("#earlier")
    expect(lines).to_have_count(len(whole))
    kinds = lines.evaluate_all("lines => lines.map(line => line.dataset.kind)")
    assert kinds == [event["type"] for event in whole] and len(whole) > LINES_SHOWN + LINES_A_PAGE
    expect(page.locator("#note:visible, #earlier:visible")).to_have_count(0)
    page.click("#latest")
    expect(lines).to_have_count(LINES_SHOWN)

    served.log.unlink()
    page.reload()
    page.click("#earlier")
    expect(lines).not_to_have_count(LINES_SHOWN)
    while page.is_visible("#earlier"):
        count = lines.count()
        page.click("#earlier")
        wait_until(lambda count=count: lines.count() > count or not page.is_visible("#earlier"))
    expect(page.locator("#note")).to_contain_text("Earlier lines are missing")


def test_the_label_and_the_language_agree_with_the_lines(served, any_page):
    page = any_page
    served.settings |= {"hours": 1}
    served.start()
    served.open_day()
    served.wait_for_closing()
    web, prize = serve_web(served), served.events("prize_paid")[-1]
    player, table = prize["player"], prize["table"]
    label, lines = page.locator("#show-all"), page.locator("#lines li")

    page.goto(f"{web.address}?table={table}&player={player}")
    expect(label).to_have_text(f"{player} · {table}")
    for name in (player, table):
        expect(lines.last).to_contain_text(name)
        expect(lines.filter(has_not_text=name)).to_have_count(0)

    web.kill()
    expect(page.locator("#offline")).to_be_visible()
    page.locator(".incident[data-type=lie_told]").press("Enter")
    expect(page).to_have_url(f"{web.address}?type=lie_told")
    page.evaluate("new Promise(requestAnimationFrame)")
    expect(label).to_have_text(f"{player} · {table}")
    expect(page.locator(".incident[aria-pressed=true]")).to_have_count(0)

    serve_web(served, port=web.port, lang="hu")
    expect(label).to_have_text(words("web", "hu")["lie_told"])
    expect(page.locator("html")).to_have_attribute("lang", "hu")
    expect(page.locator("dt").first).to_have_text(words("web", "hu")["inside"])
    forgive_lost_requests(page)


def test_a_den_that_is_held_up_or_unheard_never_looks_open(served, page):
    served.settings |= LONG_DAY
    served.start()
    served.open_day()
    web = serve_web(served)
    page.clock.install()
    page.goto(web.address)
    state = page.locator("#state")
    expect(state).to_have_text("open")
    green = state.evaluate("state => getComputedStyle(state).color")

    served.bus.redis.config_set("maxmemory", 1)
    expect(page.locator("#alert")).to_contain_text("memory")
    expect(state).to_have_text("held up")
    expect(state).not_to_have_css("color", green)
    assert faults_at_every_width(page) == {}
    page.locator("#health").scroll_into_view_if_needed()
    expect(page.locator("h1")).not_to_be_in_viewport()
    expect(page.locator("#alert")).to_be_in_viewport(ratio=1)
    served.bus.redis.config_set("maxmemory", 0)
    expect(state).to_have_text("open")

    web.send_signal(signal.SIGSTOP)
    wait_until(lambda: page.clock.fast_forward(10_000) or page.is_visible("#offline"))
    expect(state).to_have_text("no signal")
    expect(state).not_to_have_css("color", green)
    web.send_signal(signal.SIGCONT)
    expect(state).to_have_text("open")
    expect(state).to_have_css("color", green)


def test_a_server_that_has_never_reached_redis_shows_no_den(brokerless, page):
    page.goto(serve_web(brokerless).address)
    expect(page.locator("#alert")).to_contain_text("no broker answers")
    expect(page.locator("main:visible, .clock:visible, .figures:visible")).to_have_count(0)


def test_a_crowd_outside_is_told_apart_from_a_want_of_dealers_or_money(served, page):
    del served.settings["dealers"]
    served.start()
    submit(served.bus, feed_of(crowd(40)))
    page.goto(serve_web(served).address)
    expect(page.locator("#street h2 b")).to_have_text("40")
    expect(page.locator("#notice h2")).to_have_text("The den has no dealer")
    submit(served.bus, [HireDealers([Hire("Előd", till=10**6 * DOLLAR)])])
    submit(served.bus, [OpenDay()])
    expect(page.locator("#notice h2")).to_have_text("The den has too little money to open")


def test_a_name_with_html_stays_text(served, page, tmp_path):
    player, dealer = "<img src=x onerror=alert(1)> & $co", "</button><b id=bold>{Osztó}"
    (tmp_path / "players.csv").write_text(f"name,money\n{player},900\nAnna,900\nBéla,900\n")
    (tmp_path / "dealers.csv").write_text(f"name,role\n{dealer},dealer\n")
    served.settings |= {"dealers": "dealers.csv", "tick_seconds": 3600, "lang": "hu"}
    served.start()
    served.command("feed", "players.csv")
    page.goto(serve_web(served).address)

    expect(page.locator("#state")).to_have_text("nyitva")
    expect(page.locator(".dealer button")).to_have_text([dealer])
    page.get_by_role("button", name=player).click()
    expect(page.locator("#show-all")).to_have_text(player)
    expect(page.locator("#lines li").filter(has_not_text=player)).to_have_count(0)
    expect(page.locator("#lines span").first).to_contain_text(f"{player} beállt a sorba")
    expect(page.locator("main img, #bold")).to_have_count(0)
