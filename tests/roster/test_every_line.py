"""Clean lists, spoilt at random: nobody is invented or dropped, and every line is accounted for."""

import re
from random import Random

import pytest

from barlang.roster import read_dealers, read_names, read_players
from barlang_shared.game.money import CENT
from tests.roster.workbooks import workbook

NAMES = ["Gál Örs", "Fűzi Éva Mária", "Ann Lee", "Vörös Ernő", "Bob O'Neil", "Kiss-Tóth Pál"]
LOOKALIKES = [
    *("Listár Péter", "Lista Anna", "Staff Ede", "Péntek Éva", "April List", "Vendég Ottó"),
    *("Summa", "Sum Ting", "Count Basie", "Neve Campbell", "Johnny Cash", "Asztalos Ede"),
]
TITLES = ["Vendégek", "Guest list 2031", "Péntek esti névsor", "Staff:", "2031.05.10."]
SUBTOTALS = [
    *("{}. asztal összesen", "Table {} total", "Subtotal", "Részösszeg", "{} Összeg"),
    *("Total for table {}", "ÖSSZESEN ({}. terem):", "Kék szoba összesen"),
]
TOTALS = ["Total", "Grand Total", "Mindösszesen:", "Végösszeg"]
HEADERS = {
    read_players: [("name", "money", "cheater"), ("Név", "Pénz", "Csaló")],
    read_dealers: [("name", "role"), ("Név", "Szerep")],
    read_names: [("name",), ("Név",)],
}
FLAGS = {
    read_players: [("no", "yes"), ("f", "t"), ("0", "1"), ("HAMIS", "IGAZ"), ("nem", "csaló")],
    read_dealers: [("dealer", "referee"), ("osztó", "bíró"), ("f", "t")],
    read_names: [("", "")],
}
DRESSES = ["{name}", "{name}", '="{name}"', "{n}. {name}", "{n} {name}", "- {name}", "„{name}”"]


class Spoilt:
    """A list's rows, the people in it, and the lines that hold nobody."""

    def __init__(self, read, random):
        self.read, self.random = read, random
        self.form = random.choice([",", ";", "\t", " ", "|", "xlsx"])
        self.rows, self.people, self.extras, self.merged = [], [], [], []
        self.header = random.choice([None, *HEADERS[read]])
        self.width = len(HEADERS[read][0])
        self.flags, self.dress = random.choice(FLAGS[read]), random.choice(DRESSES)
        self.first = random.choice([0, 1])
        if self.form == "xlsx" and self.dress[0] == "=":
            self.dress = "{name}"
        self.numbered = self.dress == "{name}" and self.form != " " and random.random() < 0.4
        self.perhaps_extra(random.choice(TITLES))
        self.perhaps_rule()
        if self.header:
            self.rows.append(["", *self.header][not self.numbered :])
        names = random.sample(NAMES + LOOKALIKES, random.randint(4, 9))
        for number, group in enumerate((names[:2], names[2:]), 1):
            self.add_group(group)
            # In a ban list, a line with an unknown word in it may be a name.
            label = random.choice(SUBTOTALS[:-1] if read is read_names else SUBTOTALS)
            self.perhaps_total(label.format(number), self.people[-len(group) :])
            self.perhaps_extra("# Kiss Pál")
        self.perhaps_total(random.choice(TOTALS), self.people)
        self.perhaps_rule()

    def add_group(self, names):
        random = self.random
        merge = self.form == "xlsx" and self.width > 1 and random.random() < 0.5
        for name in names:
            cents = 0 if random.random() < 0.1 else random.randint(201, 200_000)
            flag = merge or random.random() < 0.5
            money = f"{cents / 100:.2f}" if cents else random.choice(["$-", "$ -"])
            shown = self.dress.format(name=name, n=self.first + len(self.people))
            cells = [shown, *[money, self.flags[flag]][3 - self.width :]]
            self.rows.append([str(self.first + len(self.people)), *cells][not self.numbered :])
            self.people.append((name, cents * CENT, flag))
        if merge:
            column, last = "ABCD"[len(self.rows[-1]) - 1], len(self.rows)
            self.merged.append(f"{column}{last - len(names) + 1}:{column}{last}")

    def perhaps_extra(self, *cells):
        if self.random.random() < 0.5:
            self.rows.append(list(cells))
            self.extras.append(len(self.rows))

    def perhaps_rule(self):
        if self.form != "xlsx":
            self.perhaps_extra(self.random.choice(["+----+---+", "=====", "--- | :---:"]))

    def perhaps_total(self, label, people):
        cents = sum(money for _, money, _ in people) // CENT
        figure = f"{cents / 100:.2f}" if self.width == 3 else str(len(people))
        cells = [""] * self.numbered + ["", figure, ""][: max(self.width, 2)]
        free = [at for at, cell in enumerate(cells) if not cell]
        cells[0 if self.form == " " else self.random.choice(free)] = label
        self.perhaps_extra(*cells)

    def data(self):
        if self.form == "xlsx":
            return workbook(merged=self.merged, Lap=self.rows)
        edge = "|" * (self.form == "|")
        lines = (f"{edge}{self.form.join(row)}{edge}" if row[1:] else row[0] for row in self.rows)
        if self.form == "|" and self.width == 1:
            lines = (f"|{'|'.join(row)}|" for row in self.rows)
        return "\n".join(lines)

    def expected(self):
        if self.read is read_names:
            return [name for name, _, _ in self.people]
        return [(name, money * (self.width == 3), flag) for name, money, flag in self.people]


def described(entry):
    if isinstance(entry, str):
        return entry
    flag = entry.cheater if hasattr(entry, "cheater") else entry.referee
    return entry.name, getattr(entry, "wallet", 0), flag


@pytest.mark.parametrize("read", HEADERS, ids=lambda read: read.__name__)
def test_a_spoilt_list_gives_its_people_and_accounts_for_every_other_line(reader, read):
    for seed in range(250):
        spoilt = Spoilt(read, Random(seed))
        entries = reader.read(read, spoilt.data())
        assert [*map(described, entries)] == spoilt.expected(), (seed, spoilt.rows)
        lines = [int(re.match(r"\d+", note)[0]) for note in reader.left_out]
        assert lines == spoilt.extras, (seed, spoilt.rows)
