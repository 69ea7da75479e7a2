import unicodedata

import pytest

TEXT = "név;pénz;csaló\r\nSzűcs Győző;5;nem\r\nŐri Ágnes Írisz;6;igen\r\n"
PLAYERS = [("Szűcs Győző", "5", False), ("Őri Ágnes Írisz", "6", True)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250", "iso-8859-2"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_hungarian_survives(reader, encoding, line_end):
    assert reader.players(TEXT.replace("\r\n", line_end).encode(encoding)) == PLAYERS
    assert reader.warnings == []


@pytest.mark.parametrize("name", ["Bakó Ödön", "„Fábián Máté” Örs", "👩‍🔬"])
def test_a_short_text_in_utf_8_is_not_taken_for_windows_1250(reader, name):
    assert reader.dealers(f"{name}\n") == [(name, False)]


def test_decomposed_accents_are_composed(reader):
    assert reader.players(unicodedata.normalize("NFD", TEXT + "Összesen;11;\n")) == PLAYERS


@pytest.mark.parametrize("encoding", ["cp852", "mac_latin2", "cp1251", "utf-16-le"])
def test_any_other_encoding_is_read_once_it_is_named(reader, encoding):
    name = "Ольга" if encoding == "cp1251" else "Szűcs Ádám"
    assert reader.players(f"{name};5;n".encode(encoding), encoding) == [(name, "5", False)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_named_encoding_yields_to_unicode(reader, encoding):
    assert reader.players(TEXT.encode(encoding), "cp1251") == PLAYERS


@pytest.mark.parametrize(
    "data",
    [
        "Kovács Pál;5;n".encode("cp852"),
        "Kovács Pál;5;n".encode("mac_roman"),
        "Kovács Pál;5;n".encode("utf-16-le"),
        "Pál;5;n".encode().decode("cp1252").encode(),
        "Bakó Pál;5;n\n".encode() + "Tóth Pál;5;n".encode("cp1250"),
    ],
)
def test_garbled_accents_are_refused(reader, data):
    assert "--encoding" in reader.refusal(data)


@pytest.mark.parametrize(
    ("name", "encoding", "readings"),
    [
        ("Muñoz", "cp1252", "'Muńoz' in cp1250, 'Muñoz' in cp1252"),
        ("Simões", "cp1252", "'Simőes' in cp1250, 'Simões' in cp1252"),
        ("Dvořák", "cp1250", "'Dvořák' in cp1250, 'Dvoøák' in cp1252"),
        ("Рыбакова", "cp1251", "or another script"),
    ],
)
def test_a_letter_that_differs_between_code_pages_is_refused(reader, name, encoding, readings):
    data = f"name;money\n{name};5".encode(encoding)
    assert reader.refusal(data).startswith("2: this may be") and readings in reader.refusal(data)
    assert reader.players(data, encoding) == [(name, "5", False)]


def test_hungarian_letters_show_that_a_file_is_windows_1250(reader):
    assert reader.players("Dvořák Győző;5".encode("cp1250")) == [("Dvořák Győző", "5", False)]


@pytest.mark.parametrize("encoding", ["klingon", "base64", "undefined"])
def test_an_unknown_encoding_is_refused(reader, encoding):
    assert f"--encoding '{encoding}' is not known" in reader.refusal(TEXT, encoding=encoding)
