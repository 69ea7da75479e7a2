import pytest

from barlang_shared.game.money import from_dollars as usd
from barlang_shared.wording import Words
from barlang_shared.wording.figures import count, dollars, percent


@pytest.mark.parametrize(
    ("amount", "english", "hungarian"),
    [
        ("999.99", "$999.99", "999,99 $"),
        ("-1200.50", "-$1,200.50", "-1200,50 $"),
        ("12000.50", "$12,000.50", "12 000,50 $"),
        ("1234567.01", "$1,234,567.01", "1 234 567,01 $"),
    ],
)
def test_money_reads_the_same_in_a_sentence_and_in_a_column(amount, english, hungarian):
    for cents in (False, True):
        assert [dollars(usd(amount), lang, cents) for lang in ("en", "hu")] == [english, hungarian]


def test_what_rounds_to_nothing_has_no_sign_in_a_column():
    assert [dollars(n, cents=True, signed=True) for n in (-1, 1, 12)] == [
        "$0.00",
        "$0.00",
        "+$0.01",
    ]


def test_counts_and_shares_follow_the_same_rules():
    assert [count(n, "hu") for n in (1200, 12_000)] == ["1200", "12 000"]
    assert (percent(0.125, "hu"), percent(None)) == ("12,5%", "–")


def test_a_long_list_is_cut_and_an_empty_one_is_said():
    some = Words("common", "en").some
    assert (some([], 2), some("AB", 2), some("ABC", 2)) == ("nobody", "A, B", "A, B and 1 more")
    assert some("ABC", 2, total=1002) == "A, B and 1,000 more"
