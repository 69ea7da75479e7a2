"""The replay in Chromium."""

import pytest
from playwright.sync_api import expect

from barlang_shared.game.rules import Hire
from barlang_shared.wording.figures import clock
from tests.support.dens import Played, charter, crowd, rules
from tests.web.logs import floor_at, two_days, written
from tests.web.servers import replay, without_broker

PLAYED = two_days()


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    with without_broker(tmp_path_factory.mktemp("replay")) as den:
        yield replay(den, written(PLAYED.log(), den.folder)).address


@pytest.fixture
def first_day(address, page):
    page.goto(address)
    expect(page.locator("#day")).to_have_text("Day 2")
    page.select_option("#days", "1")
    expect(page.locator("#day")).to_have_text("Day 1")
    return page


def slide(page, tick):
    page.fill("#slider", str(tick))
    expect(page.locator("#clock")).to_have_text(clock(tick))


def stop_the_clock(page):
    """The replay then moves only as far as the test runs the clock, however slow the machine."""
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def test_the_slider_goes_both_ways_and_incidents_stay_in_sight(first_day):
    page = first_day
    for tick in (20, 3, 30, 0):
        slide(page, tick)
        floor = floor_at(PLAYED, 1, tick)
        expect(page.locator("body")).to_have_attribute("data-seq", str(floor.seq))
        hands = [hand for table in floor.tables.values() for hand in table.hands.values()]
        expect(page.locator(".total b:visible")).to_have_text([str(h.declared) for h in hands])

    caught = PLAYED.events("cheat_caught")[0]
    slide(page, caught["tick"])
    expect(page.locator("[data-lie=caught]").first).to_contain_text(caught["player"])
    slide(page, 14)
    expect(page.locator(".table[data-kind=table_closed] .sign")).to_contain_text("dismissed")
    expect(page.locator(".incident[data-fresh]").last).to_contain_text("Előd")

    page.click(".incident[data-type=lie_told]")
    lies = [lie for lie in PLAYED.events("lie_told") if (lie["day"], lie["tick"]) <= (1, 14)]
    expect(page.locator("#lines li")).to_contain_text([lie["player"] for lie in lies])
    expect(page.locator("#lines li")).to_have_count(len(lies))


def test_it_plays_at_the_chosen_speed_pauses_and_stops_at_the_end(first_day):
    page = first_day
    stop_the_clock(page)

    def position_after(seconds):
        page.clock.run_for(1000 * seconds)
        return int(page.input_value("#slider"))

    page.select_option("#speed", "1")
    page.get_by_role("button", name="Play").click()
    assert position_after(6) == 3
    page.select_option("#speed", "5")
    assert position_after(2) == 8
    page.get_by_role("button", name="Pause").click()
    assert position_after(2) == 8
    page.get_by_role("button", name="Play").click()
    assert position_after(20) == 30
    page.clock.resume()
    expect(page.locator("#notice")).to_contain_text("time is up")
    expect(page.locator("#play")).to_have_text("Play")


def test_the_keyboard_works_it_and_a_reader_holds_the_log_still(first_day):
    page = first_day
    page.press("#slider", "ArrowRight")
    expect(page.locator("#clock")).to_have_text("0:02")
    dealer = page.get_by_role("button", name="Gábor", exact=True)
    dealer.press("Enter")
    expect(page.locator("#lines li").filter(has_not_text="Gábor")).to_have_count(0)
    expect(dealer).to_have_attribute("aria-pressed", "true")
    expect(dealer).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#lines")).to_contain_text("[Piroska]")

    page.locator("#lines").evaluate("lines => lines.scrollBy(0, -200)")
    expect(page.locator("#latest")).to_be_visible()
    slide(page, 9)
    expect(page.locator("#lines time").last).to_have_text("0:02")
    page.press("#latest", "Enter")
    expect(page.locator("#lines time").last).to_have_text("0:18")


def test_a_click_anywhere_on_a_seat_or_a_table_filters_the_log(first_day):
    page = first_day
    table = page.locator(".table").first
    dealer, player = table.get_by_role("button").all_inner_texts()[:2]
    for part, name in ((".card", player), (".pot", dealer)):
        table.locator(part).first.click()
        expect(page.locator("#show-all")).to_have_text(name)
        expect(page.locator("#lines li").filter(has_not_text=name)).to_have_count(0)
        expect(page.locator("#lines li").last).to_contain_text(name)
    table.locator(".pot").click()
    expect(page.locator("#show-all")).to_be_hidden()


def test_a_crowded_den_of_long_names_fits_any_window(brokerless, page, tmp_path):
    staff = [Hire(f"{'W' * 90} {number}", referee=True) for number in range(30)]
    played = Played(crowd(400, "W" * 90), charter(staff=staff), rules(capacity=130)).tick(3)
    page.goto(replay(brokerless, written(played.log(), tmp_path), lang="hu").address)
    expect(page.locator("#plan i")).to_have_count(30)
    page.locator("#plan i").last.click()
    expect(page.locator("#show-all")).to_have_text(staff[-1].name)
    expect(page.locator(".table").last).to_be_in_viewport()
    for width in (320, 768, 1024, 1920):
        page.set_viewport_size({"width": width, "height": 800})
        expect(page.locator("html")).to_have_js_property("scrollWidth", width)
        expect(page.locator("#lines li").last).to_be_in_viewport()


def test_cards_move_only_for_those_who_want_motion(first_day):
    page = first_day
    stop_the_clock(page)
    page.get_by_role("button", name="Play").click()
    cards = page.locator("[data-deal] .cards").first
    expect(cards).not_to_have_css("animation-name", "none")
    page.emulate_media(reduced_motion="reduce")
    expect(cards).to_have_css("animation-name", "none")
