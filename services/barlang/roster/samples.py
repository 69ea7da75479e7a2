"""Made-up players and dealers, as the text of their files."""

from collections.abc import Iterator
from itertools import islice
from random import Random

_FAMILY_NAMES = """
    Antal Bakó Balázs Bálint Balogh Bárány Barna Bodnár Bognár Borbély Budai Csonka Deák Dudás
    Erdős Fábián Farkas Fazekas Fehér Fekete Fodor Földi Fülöp Fűzi Gál Gáspár Gulyás Győri Hajdú
    Halász Hegedűs Horváth Illés Jakab Jónás Juhász Katona Kelemen Kertész Király Kiss Kocsis
    Kovács Kőszegi Lakatos László Lengyel Lukács Magyar Márton Mészáros Molnár Nagy Németh Oláh
    Papp Pásztor Pintér Rácz Révész Sándor Simon Sípos Somogyi Soós Szabó Szalai Székely Szilágyi
    Szőke Szűcs Takács Tóth Török Üveges Váradi Varga Végh Virág Vörös
"""
_WOMEN = """
    Ágnes Anikó Anna Boglárka Borbála Csenge Dóra Edit Emőke Enikő Erzsébet Eszter Etelka Éva
    Flóra Gyöngyi Hajnalka Ildikó Ilona Írisz Jolán Judit Júlia Katalin Kinga Klára Lívia Mária
    Márta Noémi Nóra Orsolya Piroska Réka Rozália Sára Teréz Tímea Tünde Zsófia
"""
_MEN = """
    Ábel Ádám Ágoston Ákos András Áron Árpád Béla Benő Csaba Dániel Dénes Dezső Előd Ernő Ferenc
    Gábor Gergő Géza Győző István János Jenő József Kálmán Kristóf Lázár Lőrinc Máté Mihály Miklós
    Ödön Örs Pál Péter Tamás Tibor Vilmos Zoltán Zsolt
"""
_CHEATER_EVERY = 5
_REFEREE_EVERY = 3


def sample_files(players: int, dealers: int, random: Random) -> tuple[str, str]:
    names = _names(random)
    cheaters = set(random.sample(range(players), max(1, players // _CHEATER_EVERY)))
    guests = [
        f"{name},{_wallet(random)},{'yes' if place in cheaters else 'no'}\n"
        for place, name in enumerate(islice(names, players))
    ]
    # The first is a referee, so that even one table catches a cheat.
    staff = [
        f"{name},{'dealer' if place % _REFEREE_EVERY else 'referee'}\n"
        for place, name in enumerate(islice(names, dealers))
    ]
    return "".join(["name,money,cheater\n", *guests]), "".join(["name,role\n", *staff])


def _names(random: Random) -> Iterator[str]:
    """Distinct names. There are 256,000, most of them with a middle name."""
    families, genders = _FAMILY_NAMES.split(), (_WOMEN.split(), _MEN.split())
    taken = set()
    while True:
        family, given = random.choice(families), random.choice(genders)
        first, middle = random.sample(given, 2)
        name = f"{family} {first}"
        if name in taken:
            name = f"{name} {middle}"
        if name not in taken:
            taken.add(name)
            yield name


def _wallet(random: Random) -> str:
    """From $40 to $400, more often little than much, and now and then with cents."""
    dollars = 5 * min(random.randint(8, 80), random.randint(8, 80))
    return f"{dollars}{random.choice(('', '', '', '', '.50')) if dollars < 400 else ''}"
