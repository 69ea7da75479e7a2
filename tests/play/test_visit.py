"""Whole visits. The fixture `play` audits the log of each."""

from fractions import Fraction
from itertools import chain, cycle, repeat
from pathlib import Path

import pytest
from rich.cells import cell_len

from barlang.aggregator.folder import LogFolder
from barlang.cli.main import main
from barlang.web.replay import ReplayIndex
from barlang_shared.log.reader import open_log
from tests.play.answers import SMALL, at_random, enter, replying

RICH = ("--money", "100000")


def test_enter_alone_plays_the_whole_day_by_the_advice(play):
    day = play(enter, *RICH, "--hours", "1")
    assert "Time is up" in day.text and "played 30 rounds" in day.text
    assert len(day.mine("ante_paid")) == 30
    assert day.split["Your departures"] == 0
    assert [event["cheater"] for event in day.mine("player_arrived")] == [False]
    assert "next round?" not in day.text.rpartition("0:58")[2]
    assert "\x1b" not in day.screen


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "rules",
    [
        "",
        "--cheat-rate 0 --money 9",
        "--cheat-rate 1",
        "--rake 0.035 --match-cap 4 --stop-at-bust",
        "--till 20 --reserve 40 --card-price 0 --swap-price 0",
    ],
)
def test_any_answers_give_a_sound_log_and_a_result_that_agrees_with_it(play, rules, seed):
    day = play(at_random(seed), *SMALL, "--hours", "1", *rules.split(), seed=seed)
    came, left = day.mine("player_arrived", "player_left", "player_ejected")
    assert not came["cheater"]
    if day.mine("ante_paid"):
        *parts, result = day.split.values()
        assert sum(parts) == result == round(Fraction(left["wallet"]) - Fraction(came["wallet"]), 2)


def test_the_end_of_input_at_any_question_leaves_a_whole_day(play, capsys):
    for answered in range(9):
        day = play([""] * answered, *SMALL)
        assert day.events("day_closed")[0]["reason"] == "ordered"
        assert ("your hand stands" in day.text) == ("Your turn" in day.questions[-1])
        assert main(["report", str(day.folder)]) == 0
        capsys.readouterr()
        with open_log(day.folder) as log, Path("spool").open("w+b") as spool:
            ReplayIndex(log, spool)


def test_one_seed_and_the_same_answers_give_one_log_in_either_language(play):
    english = play([""] * 40, *SMALL, "--name", "Éva")
    hungarian = play([""] * 40, *SMALL, "--name", "Éva", "--lang", "hu")
    assert english.log == hungarian.log
    assert "Az eredményed" in hungarian.text
    assert "Éva leült" in (hungarian.folder / "events.log").read_text("utf-8")


def test_a_mistyped_answer_asks_again_and_changes_nothing(play):
    noise = ["zz", "99", "\x1b[2J", "?", "a", "a"]
    noisy = play(chain.from_iterable([*noise, ""] for _ in range(10)), *SMALL)
    assert noisy.log == play([""] * 10, *SMALL).log
    assert noisy.text.count("not a choice") == 30
    assert "\x1b" not in noisy.screen


def test_endless_nonsense_ends(play):
    assert "played no round" in play(repeat("y"), *SMALL).text


def test_whole_words_do_in_any_case_and_without_accents(play):
    day = play(["1", "JATSZOM", " Kérek ", "megallok", "Igaz", "hazamegyek"], *SMALL, "--lang=hu")
    assert "nem értem" not in day.text
    assert [event["price"] for event in day.mine("card_dealt")] == ["0", "0", "3"]


def test_a_player_sits_out_and_changes_tables(play):
    day = play(["2", "o", "c", "1", "q"], *SMALL, "--capacity", "3")
    first, second = (event["table"] for event in day.events("table_opened"))
    assert [event["table"] for event in day.mine("player_sat")][-1] == first
    assert day.mine("player_sat")[0]["table"] == second
    assert not day.mine("ante_paid")


def test_a_round_that_is_sat_out_is_watched(play):
    day = play(["1", "o", "q"], "--no-advice")
    assert len(day.mine("player_sat_out")) == 1
    assert day.text.count(" declares ") == 3 and "╭" not in day.text


def test_a_referee_has_a_liar_thrown_out(play):
    day = play(replying(declare="l"), *SMALL)
    assert len(day.mine("cheat_caught")) == len(day.mine("player_banned")) == 1
    assert "You are caught!" in day.text and "ban list" in day.text


@pytest.mark.parametrize("rate", ["0", "1"])
def test_a_person_chooses_each_lie_whatever_the_cheat_rate(play, files, rate):
    choices = cycle("lt")

    def answer(question):
        return next(choices) if "do you declare" in question else ""

    day = play(answer, *files("Anna,9000,no\n"), *SMALL, *RICH, "--cheat-rate", rate, "--hours=1")
    assert len(day.mine("lie_told")) == (day.text.count("do you declare") + 1) // 2 > 5


def test_a_wallet_runs_out(play):
    day = play(replying(move="b"), *SMALL, "--money", "11")
    assert day.mine("player_left")[0]["reason"] == "bankrupt"
    assert "cannot pay the ante at any table" in day.text and "swap a card" not in day.text


def test_a_player_who_is_too_poor_for_one_table_is_offered_the_cheaper(play, files):
    den = files("Anna,900,no\nBéla,900,no\n", "name,role,ante\nDóra,dealer,50\nElőd,dealer,1\n")
    day = play(replying(move="h"), *den, *SMALL, "--money", "60", "--hours", "0.5", seed=2)
    lobbies = [question for question in day.questions if "Which table" in question]
    assert "ante $50" in lobbies[0] and "Dóra" not in lobbies[1].partition("Which table")[2]


def test_a_table_closes_and_then_the_den(play, files):
    den = files("Anna,9000,yes\n")
    rules = ("--cheat-rate", "1", "--till", "20", "--strategy", "timid")
    day = play(replying(move="h", declare="l"), *den, *SMALL, *RICH, *rules)
    assert "closes this table" in day.text and "No table is open" in day.text


def test_the_chosen_table_closes_before_a_seat_is_offered(play, files):
    den = files("Anna,90,no\n", "name,role,till\nDóra,dealer,1\nElőd,dealer,200\n")
    day = play(["1"], *den, *SMALL)
    assert "closes this table" in day.questions[1] and "Dóra" not in day.questions[1]


def test_the_last_rival_goes_home(play, files):
    day = play(enter, *files("Anna,5,no\n"), *SMALL, *RICH)
    assert "Nobody is left to play with" in day.text


def test_a_long_wait_is_short_on_the_screen_and_keeps_asking(play, files):
    den = files("Anna,9,no\nBéla,9,no\n", "name,role,ante\nDóra,dealer,50\nElőd,dealer,0\n")
    day = play(replying(table="1", wait="w"), *den, *SMALL, "--hours", "1", "--card-price", "99")
    assert len(day.mine("player_bored")) == 30
    assert day.text.count("tells a joke") == day.text.count("no game for 10 minutes") == 6


def test_a_wait_for_a_seat_keeps_asking(play, files):
    den = files("Anna,9000,no\nBéla,9000,no\n")
    day = play(["1", "c", "", "", "q"], *den, *SMALL, "--strategy", "threshold")
    assert day.text.count("No seat has come your way in 30 minutes") == 2


def test_the_deck_runs_out(play, files):
    day = play(replying(move="b"), *files("Anna,90,no\n"), *SMALL, *RICH, "--hours", "0.01")
    assert day.mine("deck_empty") and "The deck is empty" in day.text
    assert abs(day.split["Luck"]) < 10 < -day.split["Your departures"]


@pytest.mark.parametrize("lang", ["en", "hu"])
@pytest.mark.parametrize("columns", [80, 40, 28])
def test_every_line_fits_and_names_stay_text(play, files, lang, columns):
    play.columns = columns
    den = files("{pot} [red]x[/],900,no\n", f"name,role\n{'山田' * 30},dealer\n")
    day = play(at_random(3), *den, *SMALL, *RICH, "--lang", lang, "--name", "%s {0}", "--hours=1")
    assert max(map(cell_len, day.screen.splitlines())) <= columns
    assert "{pot} [red]x[/]" in day.text and "%s {0}" in day.text


def test_a_name_from_the_player_file_takes_that_players_place(play, files):
    den = files("Nagy Anna,42,yes\nBéla,50,no\n")
    arrivals = play([], *den, "--name", "nagy  anna").events("player_arrived")
    assert [(each["player"], each["wallet"], each["cheater"]) for each in arrivals] == [
        ("Nagy Anna", "42", False),
        ("Béla", "50", False),
    ]
    assert (
        play([], *den, "--name=Nagy Anna", "--money=7").mine("player_arrived")[0]["wallet"] == "7"
    )


def test_the_guests_settings_are_variables_too(play, monkeypatch):
    monkeypatch.setenv("BARLANG_NAME", "Éva")
    monkeypatch.setenv("BARLANG_MONEY", "12.50")
    assert "Welcome, Éva" in (text := play([]).text) and "You have $12.50" in text


def test_high_stakes_find_guests_who_can_pay_them(play):
    assert play([""] * 4, *SMALL, "--ante", "1000").mine("ante_paid")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--money", "4.99"], "does not pay the lowest ante"),
        (["--money", "1.005"], "--money"),
        (["--money=-5"], "--money"),
        (["--money", "nan"], "--money"),
        (["--name", " "], "the name is missing"),
        (["--name", "a\x1b[2J"], "control character"),
        (["players.csv"], "dealer file"),
        (["-", "dealers.csv"], "standard input"),
        (["players.csv", "dealers.csv", "--name", "Anna"], "no day can open"),
    ],
)
def test_bad_input_is_refused_before_the_log_folder_is_touched(files, capsys, arguments, cause):
    files("Anna,50,no\n")
    assert main(["play", *arguments]) == 2
    error = capsys.readouterr().err
    assert cause in error and "\x1b" not in error
    assert not Path("logs").exists()


def test_an_earlier_visits_log_is_kept(play):
    first = (play([""] * 5, *SMALL).folder / "events.jsonl").read_bytes()
    assert play([]).folder == Path("logs/play")
    assert Path("logs/play/earlier/1/events.jsonl").read_bytes() == first


def test_another_dens_log_is_left_where_it_is(play, monkeypatch):
    served = LogFolder(Path("served"))
    served.path.mkdir()
    marker = served.start("a den")
    lengths = served.append((0, 0), b"a line\n", b"{}\n")
    monkeypatch.setenv("BARLANG_LOG_DIR", "served")
    assert play([]).folder == Path("served/play")
    served.check(marker, lengths)
