from decimal import Decimal
from fractions import Fraction

import pytest

from barlang_shared.numbers import read_amount, read_count, read_number, read_share


@pytest.mark.parametrize(
    ("dollars", "values"),
    [
        ("0", ["0", "0,00", "$0", "$-", "$ -  ", "- USD", "-0"]),
        ("0.30", [".3", "0,3", "0.30000000000000004", "0.29999999999999716", 0.1 + 0.2, "0,300"]),
        ("7.50", ["7,50", "$7.50", "7.5 $", " 7.5000 ", 7.5, Fraction(15, 2), Decimal("7.500")]),
        ("64", ["+64", "$ 64", "64$", "64 usd", "US$64", "64 dollár", "64,-", "６４", "6.4E+01"]),
        ("-5", ["-5", "−5", "-$5", "$-5", -5]),
        ("7300", ["7 300", "7\xa0300", "7\u202f300", "7'300", "7_300", "$7,300", "7.300 $"]),
        ("7300.50", ["7.300,50", "7,300.5", "7 300,50", "7 300.50", "7300,5", "7.3005e3"]),
        ("1000000", ["1,000,000", "1.000.000,00", "1 000 000", "1e6", 1e6]),
    ],
)
def test_an_amount_is_read_in_every_spelling(dollars, values):
    assert [read_amount(value) for value in values] == [Decimal(dollars)] * len(values)


@pytest.mark.parametrize(
    ("cause", "values"),
    [
        ("may be 1200 or 1.2:", ["1.200", "1,200"]),
        ("may be 33333 or 33.3330", ["33.333"]),
        ("write 0 or 1000", ["000"]),
        ("write 50 or 1050", ["050"]),
        ("not in dollars", ["5 Ft", "5Ft", "€5", "5 EUR", "HUF 1 200", "C$5"]),
        ("fraction of a cent", ["0.005", "1234.567", "1,234.567", "1e-9", 1.234, Fraction(1, 3)]),
        ("too large", ["9" * 40, "1e999", 10**5000, Decimal("1e999999")]),
        ("not a number", ["", "NaN", "$", "1,2,3", "12 34", "1.234.5", "1,23,456", "1/2", "5²"]),
        ("not a number", ["5%", "5k", "9" * 5000, True, None, [5], float("nan"), float("inf")]),
    ],
)
def test_any_other_amount_is_refused(cause, values):
    for value in values:
        with pytest.raises(ValueError, match=cause):
            read_amount(value)


def test_a_mark_groups_thousands_where_the_file_has_another_decimal_mark():
    assert read_amount("1.200", decimal_marks=",") == 1200
    for text, marks in [("1.200", "."), ("1.200", ".,"), ("$1.200", ".")]:
        with pytest.raises(ValueError, match="may be 1200"):
            read_amount(text, decimal_marks=marks)


def test_a_share_is_a_percentage_or_a_fraction_of_one():
    values = ["3.5%", "3,5 %", "0.035", "0,035", ".035", 0.035, Fraction(7, 200), "3.500%"]
    assert {read_share(value) for value in values} == {0.035}
    assert read_share(1 / 3) == 1 / 3
    with pytest.raises(ValueError, match="write it as 5% or"):
        read_share("$5")


def test_a_count_is_whole_and_exact():
    assert [read_count(value) for value in ("3", 3.0, "3.0", "1 000")] == [3, 3, 3, 1000]
    assert read_count(str(1 - 2**63)) == 1 - 2**63
    for value, cause in [(2.5, "whole number"), ("1,000", "1000 or 1:"), (True, "not a number")]:
        with pytest.raises(ValueError, match=cause):
            read_count(value)


def test_a_float_is_never_in_doubt():
    assert read_number(1.125) == read_number("1.1250") == Decimal("1.125")
    assert str(read_number("1e3")) == "1000"
