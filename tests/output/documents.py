"""A document with a block of every kind."""

from barlang.output import Cell, Chart, Commands, Document, Table, Text, Tiles
from barlang.output.charts import label, legend, money_axis
from barlang_shared.wording import Words

NAME = "Szentgyörgyi-Hajdúböszörményi Anna Mária"
COMMAND = "barlang run 'my den/players.csv' 'my den/dealers.csv' --seed 1234567890123456789 --quiet"


def document(lang="en", **changes):
    say = Words("common", lang)
    gain = Cell(say.money(14_814_804, signed=True), +1, say.money(1_481_400))

    def draw(axes):
        axes.barh([0, 1], [12_345, -20_000], label="a bar")
        axes.set_yticks([0, 1], [label(NAME), "Bo"])
        money_axis(axes.xaxis, say)
        legend(axes)

    rows = [[NAME, gain, "12"], ["Bo", Cell("-$5.00", -1, "$1.00"), "7"], ["Cy", "–", "0"]]
    moves = [["12", Cell("buy", fills=("blue",)), Cell("hold or swap", fills=("grey", "amber"))]]
    parts = {
        "title": "A title",
        "headline": f"The house makes {gain.text} ± {gain.margin} a day.",
        "lead": ["Before you act on any of this, try `barlang season --runs 20` as well."],
        "blocks": [
            Tiles([("profit", gain), ("edge", "1.5%"), ("loss", gain._replace(tone=-1))]),
            Table("Results", ["name", "profit a day", "rounds played"], rows, note="A note."),
            Chart("Bars", draw, "A caption."),
            Table("Moves", ["total", "seat 1", "seat 2"], moves),
            Table("No rows", ["name"], []),
            Commands("Again", [("The best day:", COMMAND)], shown="details"),
            Text(["Signed: ____"], "On paper", shown="page"),
        ],
        "record": {"name": "Örs"},
        "rows": [{"day": 1, "kind": "house", "name": "Örs", "profit": 2.5, "lies_told": 0}],
    }
    return Document(lang=lang, **parts | changes)
