"""The live page in Chromium, against served processes."""

from playwright.sync_api import expect

from barlang_shared.wording.figures import dollars
from tests.support.served import PLAYERS
from tests.web.servers import serve_web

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
    # The browser itself reports each connection that failed.
    page.errors[:] = [error for error in page.errors if "net::ERR_" not in error]

    said = len(web.output())  # A stalled machine may have made it lose Redis before.
    redis_server.kill()
    expect(page.locator("#alert")).to_contain_text("cannot be read from its broker")
    expect_floor(page, later)
    redis_server.start()
    served.serve("aggregator")
    expect(page.locator("body")).not_to_have_attribute("data-seq", str(later.seq))
    expect(page.locator("#alert")).to_be_hidden()
    assert web.output()[said:].count("at work") == 1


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
