"""Rows in which a word could be taken for something else."""

import unicodedata


def test_decomposed_accents_do_not_cut_a_flag_of_two_words(reader):
    text = unicodedata.normalize("NFD", "money cheater name\n2 nem csaló Gál Éva\n")
    assert reader.players(text.encode()) == [("Gál Éva", "2", False)]


def test_a_surname_after_a_role_is_not_part_of_the_role(reader):
    text = "role name\nOsztó Bíró Éva\nosztó bíró Gál Éva\n"
    assert reader.dealers(text.encode()) == [("Bíró Éva", False), ("Gál Éva", True)]


def test_a_lone_row_with_grouped_thousands_is_not_split_at_its_commas(reader):
    assert reader.players("Gál Éva 1,000.50 0\n".encode()) == [("Gál Éva", "1000.50", False)]


def test_a_flag_after_a_decimal_comma_shows_that_spaces_separate(reader):
    text = "Gál Éva 1 234,50 0\nKiss Pál 1 234,50 1\n"
    assert reader.players(text)[1] == ("Kiss Pál", "1234.50", True)


def test_a_name_that_is_also_a_currency_stays_a_name(reader):
    assert reader.players("Gál Ron,2,0\n".encode()) == [("Gál Ron", "2", False)]


def test_a_row_with_two_heading_words_in_it_is_not_a_header(reader):
    text = "Gál Éva,2 USD,\nBíró Pál,3 USD,\n"
    assert reader.players(text.encode()) == [("Gál Éva", "2", False), ("Bíró Pál", "3", False)]
