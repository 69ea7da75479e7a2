import re
from itertools import product
from string import Formatter
from typing import Literal, get_args, get_origin

import msgspec
import pytest
from msgspec.structs import asdict

from barlang_shared.game.money import Money
from barlang_shared.game.money import from_dollars as usd
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import Entry, decode_line, encode_lines, to_record
from barlang_shared.wording import words
from barlang_shared.wording.sentences import sentence, text_lines
from tests.support.dens import HOUSE_RULES, rules

SENTENCES = {
    lang: {key: text for key, text in words("log", lang).items() if key != "stamp"}
    for lang in ("en", "hu")
}
NAME = "[b]{0} Ödön"
VALUES = {
    str: [NAME],
    int: [7],
    bool: [False, True],
    Money: [0, usd("23/3")],
    list[str]: [[NAME, "B"]],
    str | None: [None, "KeyError"],
}


def every_form(kind):
    if kind is ev.DayOpened:
        return [kind(1, 7, usd(9), 8, **asdict(each)) for each in (rules(), rules(**HOUSE_RULES))]
    fields = msgspec.structs.fields(kind)
    values = [get_args(f.type) if get_origin(f.type) is Literal else VALUES[f.type] for f in fields]
    return [kind(*form) for form in product(*values)]


EVENTS = [event for kind in ev.EVENT_TYPES.values() for event in every_form(kind)]


@pytest.mark.parametrize("lang", SENTENCES)
def test_every_event_has_a_sentence_and_every_sentence_an_event(lang):
    texts = [sentence(event, lang) for event in EVENTS]
    for event, text in zip(EVENTS, texts, strict=True):
        assert text.endswith(".")
        assert text.count(NAME) == sum(hasattr(event, f) for f in ("table", "player", "players"))
    for template in SENTENCES[lang].values():
        pattern = ".+".join(re.escape(literal) for literal, *_ in Formatter().parse(template))
        assert any(re.fullmatch(pattern, text) for text in texts), template


@pytest.mark.parametrize(
    ("event", "english", "hungarian"),
    [
        (
            ev.CardDealt("T", "Anna", 9, usd(3)),
            "day 2 1:04  [T] Anna buys a card for $3: 9.",
            "2. nap 1:04  [T] Anna lapot kért 3 dollárért, és ezt kapta: 9.",
        ),
        (
            ev.PrizePaid("T", "Anna", usd("23/3"), 0),
            "day 2 1:04  [T] Anna wins ~$7.67.",
            "2. nap 1:04  [T] Anna nyert ~7,67 dollárt.",
        ),
        (
            ev.PlayerEjected("Anna", usd("12000.50")),
            "day 2 1:04  Anna is led out of the room with $12,000.50.",
            "2. nap 1:04  Anna az utcára került 12 000,50 dollárral: kivezették a teremből.",
        ),
    ],
)
def test_a_line_reads_naturally(event, english, hungarian):
    entry = Entry(1, 2, 32, event)
    assert text_lines([entry], "en") + text_lines([entry], "hu") == [english, hungarian]


def test_an_opening_states_the_house_rules_and_logs_only_those_in_force():
    plain, ruled = every_form(ev.DayOpened)
    assert sentence(ruled, "en") == sentence(plain, "en") + (
        " House rules: a table seats 3; no card is sold to a hand above 21; the house takes 3.5% "
        "of a won pot; the bank pays a further natural at most $10."
    )
    without, within = (to_record(Entry(1, 1, 0, event)) for event in (plain, ruled))
    assert within == without | HOUSE_RULES | {"match_cap": "10"}
    assert not without.keys() & HOUSE_RULES.keys()


def test_an_opening_keeps_the_order_of_its_fields():
    day_rules = rules(dealer_wage=4, referee_wage=5, **HOUSE_RULES)
    opening = ev.DayOpened(1, 7, usd(9), 8, **asdict(day_rules))
    assert encode_lines([Entry(1, 1, 0, opening)]) == (
        b'{"seq":1,"day":1,"tick":0,"type":"day_opened","format":1,"seed":7,"reserve":"9",'
        b'"capacity":8,"till":"200","min_till":"20","ante":"5","card_price":"3","swap_price":"10",'
        b'"cheat_rate":0.3,"hours":8,"ticks":10,"strategy":"sensible","seats":3,'
        b'"stop_at_bust":true,"rake":0.035,"match_cap":"10","dealer_wage":"4","referee_wage":"5"}\n'
    )


def test_every_event_is_read_back_from_its_line():
    entries = [Entry(seq, 1, 2, event) for seq, event in enumerate(EVENTS, 1)]
    for entry in entries:
        if hasattr(entry.event, "format"):
            entry.event = msgspec.structs.replace(entry.event, format=ev.LOG_FORMAT)
    assert list(map(decode_line, encode_lines(entries).splitlines())) == entries
