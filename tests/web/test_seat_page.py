"""A seat in a browser."""

from playwright.sync_api import expect

from tests.lobby.seats import Seat, start_with_lobby
from tests.web.legibility import faults_at_every_width
from tests.web.servers import forgive_lost_requests

MARKUP = "<img src=x> & <b>Béla</b>"


def test_a_round_from_the_queue_to_going_home(served, page):
    processes = start_with_lobby(served)
    anna, status = Seat(served, "Anna"), page.locator("#status")
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(anna.link)
    expect(status).to_contain_text("You are in the queue")

    rival = Seat(served, MARKUP)
    page.get_by_role("button", name="Play for $5").click()
    expect(status).to_have_text("Waiting for the others.")
    rival.answer(rival.question(), "play")
    cards = anna.question()["cards"]
    own_cards = page.locator("[data-you] .card")
    expect(own_cards).to_have_text(list(map(str, cards)))
    expect(page.locator("li:not([data-you]) .card")).to_have_text(["", ""])
    expect(page.locator("li:not([data-you]) bdi")).to_have_text(MARKUP)
    expect(page.locator("#pot")).to_have_text("$10")
    expect(page.get_by_role("timer")).to_contain_text("59")
    for button in page.locator("#buttons button").all():
        expect(button).to_be_in_viewport(ratio=1)
        assert button.bounding_box()["height"] >= 48
    assert not faults_at_every_width(page)

    processes["lobby"].kill()
    expect(page.get_by_text("Disconnected")).to_be_visible()
    expect(page.locator("#buttons")).to_be_hidden()
    served.serve("lobby")
    expect(status).to_have_text("Your turn.")
    processes["coordinator"].kill()
    page.keyboard.press("b")
    expect(page.get_by_text("Disconnected")).to_be_visible()
    served.serve("coordinator")
    expect(own_cards).to_have_count(3)

    page.get_by_role("link", name="Magyarul").click()
    expect(status).to_have_text("Te jössz.")
    expect(own_cards).to_have_count(3)
    assert not faults_at_every_width(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Hazamegyek").click()
    expect(status).to_have_text("A kör után hazamész.")
    rival.request("/api/seat/leave", b"")
    wallet = anna.wait_for(lambda seat: seat["place"] == "home")["wallet"]
    expect(status).to_have_text(f"Hazamentél, {wallet:.0f} $ van nálad.")
    expect(page.locator("#result b")).to_have_text(f"{wallet - 100:+.0f} $")

    served.command("uninvite", "Anna")
    expect(page.get_by_text("Ez a link nem érvényes")).to_be_visible()
    expect(page.locator("#table")).to_be_hidden()
    forgive_lost_requests(page)
    page.errors[:] = [error for error in page.errors if "401" not in error and "503" not in error]


def test_the_buttons_leave_a_long_hand_in_view_on_a_small_phone(served, page):
    start_with_lobby(served)
    anna, rival = Seat(served, " ".join(["Kővágóörsi"] * 9)), Seat(served, "W" * 100)
    for seat in (anna, rival):
        seat.answer(seat.question(), "play")
    for _ in range(4):
        assert anna.answer(anna.question(), "buy") == 200
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto(anna.link)
    swaps, cards = page.get_by_role("button", name="Swap the"), anna.question()["cards"]
    expect(swaps.locator("span")).to_have_text(list(map(str, cards)))
    total = page.locator("[data-you] .total").bounding_box()
    assert total["y"] + total["height"] <= page.locator("#turn").bounding_box()["y"]
    assert not faults_at_every_width(page, "main, #turn")
    swaps.last.click()
    expect(page.locator("[data-you] .notes")).to_have_text("bought 4 cards · swapped a card")
