import unicodedata

import pytest

TEXT = "név;pénz;csaló\r\nSzűcs Győző;5;nem\r\nŐri Ágnes Írisz;6;igen\r\n"
PLAYERS = [("Szűcs Győző", "5", False), ("Őri Ágnes Írisz", "6", True)]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1250", "iso-8859-2"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_hungarian_survives(reader, encoding, line_end):
    assert reader.players(TEXT.replace("\r\n", line_end).encode(encoding)) == PLAYERS
    assert reader.warnings == []


def test_decomposed_accents_are_composed(reader):
    assert reader.players(unicodedata.normalize("NFD", TEXT + "Összesen;11;\n")) == PLAYERS


@pytest.mark.parametrize("encoding", ["cp852", "mac_latin2"])
def test_another_hungarian_code_page_must_be_named(reader, encoding):
    assert "--encoding" in reader.refusal(TEXT.encode(encoding))
    assert reader.players(TEXT.encode(encoding), encoding) == PLAYERS


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Kovács Pál", "cp852"),
        ("Tóth Béla", "mac_roman"),
        ("Ольга Иванова", "cp1251"),
        ("Ольга Иванова", "koi8-r"),
        ("Γιώργος", "cp1253"),
        ("山田太郎", "shift_jis"),
        ("王小明", "gbk"),
    ],
)
def test_another_encoding_is_never_guessed(reader, name, encoding):
    data = f"name,money\n{name},5\n".encode(encoding)
    assert reader.refusal(data).startswith("2: ")
    assert reader.players(data, encoding)[0][0] == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Šimon Žák", "cp1250"), ("Šimon Žák", "iso-8859-2"), ("Gál „Öcsi” Örs", "cp1250")],
)
def test_the_two_central_european_code_pages_are_told_apart(reader, name, encoding):
    assert reader.players(f"{name};5;n\n".encode(encoding))[0][0] == name


def test_a_letter_that_differs_between_them_is_asked_about(reader):
    refusal = reader.refusal("Örs;5;n\nMiloš;5;n\n".encode("iso-8859-2"))
    assert refusal.startswith("2: this is 'Miloą' in cp1250, but 'Miloš' in iso-8859-2")


def test_a_western_name_is_not_changed_in_silence(reader):
    reader.players("Muñoz;5;n\n".encode("cp1252"))
    assert reader.warnings[0].startswith("1: 'Muńoz' is read as Windows-1250")


def test_a_file_in_two_encodings_is_refused(reader):
    data = TEXT.encode() + "Tóth Pál;5;n\n".encode("cp1250")
    assert reader.refusal(data).startswith("4: this line is not UTF-8")


def test_a_file_that_is_cut_short_is_refused(reader):
    assert reader.refusal(TEXT.encode("utf-16")[:-3]).startswith("3: this line is not UTF-16")


def test_accents_that_were_spoilt_before_are_pointed_out(reader):
    reader.players("Pál;5;n\n".encode().decode("cp1252"))
    assert reader.warnings[0].startswith("1: the accents of 'PÃ¡l' were spoilt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_given_encoding_yields_to_unicode(reader, encoding):
    assert reader.players(TEXT.encode(encoding), "cp1251") == PLAYERS
    assert "--encoding cp1251 is not used" in reader.warnings[0]


@pytest.mark.parametrize("encoding", ["klingon", "base64", "undefined"])
def test_an_unknown_encoding_is_refused(reader, encoding):
    assert f"--encoding '{encoding}' is not known" in reader.refusal(TEXT, encoding=encoding)
