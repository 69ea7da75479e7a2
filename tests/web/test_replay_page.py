"""The replay in Chromium."""

import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from barlang.web.log_view import LINES_A_PAGE, LINES_SHOWN
from barlang_shared.game.money import from_dollars as usd
from barlang_shared.game.rules import Hire
from barlang_shared.messages.orders import CloseDay, Dismiss, HireDealers
from barlang_shared.wording.figures import clock, count, dollars, percent
from tests.support.dens import Played, charter, crowd, rules
from tests.web.legibility import faults_at_every_width
from tests.web.logs import floor_at, two_days, wide_day, written
from tests.web.servers import forgive_lost_requests, replay, without_broker

PLAYED = two_days()
IS_UNCOVERED = """element => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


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


def expect_moment(page, day, tick):
    expect(page.locator("body")).to_have_attribute("data-seq", str(floor_at(PLAYED, day, tick).seq))


def over_the_mark(page, mark):
    """The place on the slider that stands right over the mark."""
    slider, box = page.locator("#slider").bounding_box(), mark.bounding_box()
    return {"x": box["x"] + box["width"] / 2 - slider["x"], "y": slider["height"] / 2}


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
    page.click("#play")
    expect(page.locator("#clock")).not_to_have_text("0:02")
    page.click("#play")
    expect(page.locator("#lines time").last).to_have_text("0:02")
    page.press("#latest", "Enter")
    expect(page.locator("#lines time").last).not_to_have_text("0:02")

    page.locator("#lines").evaluate("lines => lines.scrollBy(0, -200)")
    expect(page.locator("#latest")).to_be_visible()
    slide(page, 29)
    expect(page.locator("#lines time").last).to_have_text("0:58")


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


def test_a_tile_lists_only_its_own_day_and_kind_and_tells_what_is_to_come(address, page):
    page.goto(f"{address}?day=2&type=cheat_caught")
    caught = [event for event in PLAYED.events("cheat_caught") if event["day"] == 2]
    tile = page.locator(".incident[data-type=cheat_caught]")
    expect(tile.locator(".count")).to_have_text(f"0 of {len(caught)}")
    expect(tile.locator(".story")).to_have_text("none so far")
    expect(page.locator("#lines li")).to_have_count(0)
    slide(page, 30)
    expect(page.locator("#lines li")).to_have_count(len(caught))
    page.goto(f"{address}?day=1&time=1:00&type=table_closed")
    expect(page.locator("#lines span")).to_have_text([re.compile("Előd.*for good")])
    expect(page.locator("#unfinished")).to_be_hidden()


def test_back_undoes_each_filter_and_keeps_the_time(first_day):
    page = first_day
    page.set_viewport_size({"width": 360, "height": 700})
    player = page.locator(".seat button").first.inner_text()
    for part in (".seat button", ".dealer button", ".incident"):
        page.locator(part).first.press("Enter")
    expect(page.locator("#show-all")).to_have_text("Lies")
    slide(page, 5)
    for name in ("Piroska", player):
        page.go_back()
        expect(page.locator("#show-all")).to_have_text(name)
        expect(page.locator("#lines li").filter(has_not_text=name)).to_have_count(0)
        expect(page.locator("#log")).to_have_css("position", "fixed")
    page.go_back()
    expect(page.locator("#log")).not_to_have_css("position", "fixed")
    expect(page).to_have_url(re.compile(r"/\?day=1&time=0:10$"))


def test_a_filter_ignores_case(address, page):
    page.goto(f"{address}?day=1&table=GÁBOR")
    expect(page.locator("#lines li").last).to_contain_text("[Gábor]")
    expect(page.locator("button[aria-pressed=true]")).to_have_text("Gábor")


def test_marks_and_buttons_lead_to_every_incident(first_day):
    page = first_day
    for kind in ("lie_told", "cheat_caught"):
        ticks = dict.fromkeys(event["tick"] for event in PLAYED.events(kind) if event["day"] == 1)
        marks = page.locator(f"#marks [data-kind={kind}]")
        assert [mark.get_attribute("title") for mark in marks.all()] == list(map(clock, ticks))
    closing = page.locator("#marks [data-kind=table_closed]")
    closing.click()
    expect_moment(page, 1, 12)
    page.click("#slider", position=over_the_mark(page, closing))
    expect_moment(page, 1, 12)

    slide(page, 30)
    page.click("#step-on")
    expect_moment(page, 2, 0)
    page.click("#step-back")
    page.click("#step-back")
    expect_moment(page, 1, 29)

    slide(page, 0)
    page.click(".incident[data-type=cheat_caught]")
    expect(page.locator("#show-all")).to_have_text("Caught")
    catches = sorted({(e["day"], e["tick"]) for e in PLAYED.events("cheat_caught")} - {(1, 0)})
    assert {day for day, _ in catches} == {1, 2}
    for moment in catches:
        page.click("#jump-on")
        expect_moment(page, *moment)
        expect(page.locator("[data-lie=caught]").first).to_be_visible()
    page.click("#jump-back")
    expect_moment(page, *catches[-2])


def test_a_line_leads_to_its_moment_and_the_address_keeps_it(address, page):
    page.goto(f"{address}?day=2&time=0:04&table=Előd")
    page.locator("#lines li").last.click()
    expect_moment(page, 1, 12)
    expect(page).to_have_url(re.compile(r"\?day=1&time=0:24&table="))
    page.reload()
    expect_moment(page, 1, 12)
    page.go_back()
    expect_moment(page, 2, 2)
    expect(page.locator("#no-moment")).to_be_hidden()


def test_a_moment_that_the_log_lacks_is_named(address, any_page):
    page, notice = any_page, any_page.locator("#no-moment")
    for query, moment in (("day=9", (2, 0)), ("time=x", (2, 0)), ("day=1&time=99:00", (1, 30))):
        page.goto(f"{address}?{query}")
        expect_moment(page, *moment)
        expect(notice).to_contain_text(query)
        expect(notice).to_be_in_viewport(ratio=1)
    slide(page, 3)
    expect(notice).to_be_hidden()


def test_a_tab_that_is_left_open_takes_up_the_next_replay(brokerless, any_page, tmp_path):
    page, other = any_page, Played(crowd()).finish()
    first = replay(brokerless, written(PLAYED.log(), tmp_path))
    page.goto(f"{first.address}?day=2&time=0:04")
    expect_moment(page, 2, 2)
    first.terminate()
    first.wait()
    expect(page.locator("#offline")).to_be_visible()

    replay(brokerless, written(other.log(), tmp_path), port=first.port)
    expect(page.locator("#no-moment")).to_contain_text("day=2")
    expect(page.locator("body")).to_have_attribute("data-seq", str(floor_at(other, 1, 2).seq))
    expect(page.locator("#slider")).to_have_attribute("max", "10")
    expect(page.locator("#days option")).to_have_count(1)
    forgive_lost_requests(page)


def test_a_log_that_is_written_over_lends_no_lines(brokerless, page, tmp_path):
    page.goto(replay(brokerless, written(PLAYED.log(), tmp_path)).address)
    expect_moment(page, 2, 0)
    written(Played(crowd(), day_rules=rules(ticks=200)).finish().log(), tmp_path)
    slide(page, 3)
    expect(page.locator("#note")).to_contain_text("has been replaced")
    expect(page.locator("#lines li")).to_have_count(0)


def test_the_address_keeps_every_filter_and_a_long_seed_every_digit(brokerless, page, tmp_path):
    seed, query = 2**63 - 25, "type=den_founded&type=day_opened"
    log = written(Played(crowd(), charter(seed)).finish().log(), tmp_path)
    address = replay(brokerless, log).address
    page.goto(f"{address}?{query}")
    expect(page).to_have_url(f"{address}?{query}&day=1&time=0:00")
    expect(page.locator("#lines li")).to_contain_text([f"(seed {seed})", "The den opens"])


def test_each_of_two_marks_that_overlap_leads_to_its_own_catch(brokerless, any_page, tmp_path):
    page = any_page
    played = Played(crowd(60), charter(5), rules(capacity=12, ticks=240, till=5000)).finish()
    ticks = sorted({event["tick"] for event in played.events("cheat_caught")})
    assert min(later - earlier for earlier, later in pairwise(ticks)) == 1
    page.goto(replay(brokerless, written(played.log(), tmp_path)).address)
    for tick in ticks:
        box = page.locator(f"#marks [data-kind=cheat_caught][data-tick='{tick}']").bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator("#slider")).to_have_value(str(tick), timeout=5000)


def test_a_jump_brings_its_hand_into_view(brokerless, any_page, tmp_path):
    page = any_page
    staff = [Hire(f"Osztó {number}", referee=number == 11) for number in range(12)]
    played = Played(crowd(90), charter(6, staff=staff), rules(capacity=48, ticks=30)).finish()
    caught = next(event for event in played.events("cheat_caught") if event["tick"])
    address = replay(brokerless, written(played.log(), tmp_path)).address
    hand = page.locator("[data-lie=caught]", has_text=caught["player"])
    for query, way in (
        ("", f"#marks [data-kind=cheat_caught][data-tick='{caught['tick']}']"),
        ("type=cheat_caught", "#jump-on"),
        ("type=cheat_caught&time=1:00", f"#lines li[data-tick='{caught['tick']}']"),
    ):
        page.goto(f"{address}?{query}")
        expect(page.locator(".table").last).to_be_visible()
        expect(page.locator(".table").last).not_to_be_in_viewport()
        page.locator(way).first.click()
        expect(hand).to_be_in_viewport(ratio=1)
        assert hand.evaluate(IS_UNCOVERED)


def test_earlier_lines_reach_back_over_the_days(address, page):
    page.goto(f"{address}?day=2&time=1:00&table=Piroska")
    whole = [event for event in PLAYED.events() if event.get("table") == "Piroska"]
    lines = page.locator("#lines li")
    for shown in range(LINES_SHOWN, len(whole), LINES_A_PAGE):
        expect(lines).to_have_count(shown)
        page.click("#earlier")
    expect(lines).to_have_count(len(whole))
    expect(lines.first).to_contain_text("day 1 0:00 Piroska is hired")
    slide(page, 29)
    expect(lines).to_have_count(LINES_SHOWN)


def test_space_plays_after_a_click_on_a_name(first_day):
    page = first_day
    page.get_by_role("button", name="Gábor", exact=True).click()
    for label in ("Pause", "Play"):
        page.keyboard.press("Space")
        expect(page.locator("#play")).to_have_text(label)
        expect(page.locator("#show-all")).to_have_text("Gábor")


def test_the_focus_follows_a_person_up_the_queue_and_through_the_door(first_day):
    page = first_day
    name = floor_at(PLAYED, 1, 0).queue[3][0]
    page.locator("#street button").nth(3).focus()
    places = set()
    for tick in range(1, 20):
        page.locator("#slider").evaluate(
            "(slider, to) => { slider.value = to; slider.oninput() }", tick
        )
        expect_moment(page, 1, tick)
        expect(page.locator(":focus")).to_have_text(name)
        queue = [waiting for waiting, _ in floor_at(PLAYED, 1, tick).queue]
        places.add(queue.index(name) if name in queue else "inside")
        if "inside" in places:
            break
    assert "inside" in places and places & {0, 1, 2}


def test_a_seat_keeps_its_wallet_and_mask_in_the_round_that_sends_its_player_out(first_day):
    page = first_day
    bankrupt = [event for event in PLAYED.events("player_left") if event["reason"] == "bankrupt"]
    for event, cheater in ((PLAYED.events("player_ejected")[0], True), (bankrupt[0], None)):
        slide(page, event["tick"])
        seat = page.locator(".seat", has=page.get_by_text(event["player"], exact=True))
        expect(seat.locator(".wallet")).to_have_text(dollars(usd(event["wallet"]), cents=True))
        if cheater:
            expect(seat.locator(".cheater")).to_be_visible()


def test_a_log_that_stops_in_mid_day_says_where(brokerless, page, tmp_path):
    page.goto(replay(brokerless, written(Played(crowd()).tick(4).log(), tmp_path)).address)
    expect(page.locator("#unfinished")).to_contain_text("The log stops at 0:06 on day 1")


def test_a_dealer_who_is_hired_again_keeps_the_days_rounds_and_result(brokerless, page, tmp_path):
    played = Played(crowd(20), day_rules=rules(capacity=12, rake=0.1, seats=2)).tick(6)
    played.order(Dismiss("Piroska"), HireDealers([Hire("Piroska")]), CloseDay())
    rounds = [event for event in played.events("round_ended") if event["table"] == "Piroska"]
    page.goto(replay(brokerless, written(played.log(), tmp_path)).address)
    expect(page.locator(".table").first.locator(".seat")).to_have_count(2)
    slide(page, 6)
    result = dollars(usd(rounds[-1]["till"]) - usd(200), signed=True)
    expect(page.locator(".sign").first).to_contain_text(f"after round {len(rounds)} {result}")


@pytest.mark.parametrize("lang", ["en", "hu"])
def test_names_wrap_and_no_figure_is_cut_under_house_rules(brokerless, page, tmp_path, lang):
    played = wide_day()
    page.goto(replay(brokerless, written(played.log(), tmp_path), lang=lang).address)
    expect(page.locator(".seat")).to_have_count(3 * 3)
    expect(page.locator("#house-rules")).to_contain_text(percent(0.035, lang))
    rakes = [usd(event["amount"]) for event in played.events("rake_taken") if event["tick"] == 0]
    expect(page.locator(".rake b:visible")).to_have_text([dollars(rake, lang) for rake in rakes])
    for tick in (played.events("cheat_caught")[0]["tick"], 12):
        slide(page, tick)
        assert faults_at_every_width(page) == {}
    expect(page.locator("#notice")).to_contain_text(count(2_700_000, lang))

    page.locator("#log").scroll_into_view_if_needed()
    expect(page.locator("h1")).not_to_be_in_viewport()
    for part in ("#clock", "#slider", "#play"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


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


def test_the_small_cards_of_a_long_hand_hold_all_that_is_drawn_on_them(first_day):
    slide(first_day, 3)
    cards = first_day.locator(".cards:has(.card)").first
    spills = """cards => {
      while (cards.children.length < 8) cards.append(cards.lastElementChild.cloneNode(true));
      return [...cards.children].map(card => card.scrollHeight - card.clientHeight);
    }"""
    assert max(cards.evaluate(spills)) == 0


def test_cards_move_only_for_those_who_want_motion(first_day):
    page = first_day
    stop_the_clock(page)
    page.get_by_role("button", name="Play").click()
    cards = page.locator("[data-deal] .cards").first
    expect(cards).not_to_have_css("animation-name", "none")
    page.emulate_media(reduced_motion="reduce")
    expect(cards).to_have_css("animation-name", "none")
