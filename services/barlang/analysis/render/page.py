"""One HTML page that needs nothing else: no script, no font, no request."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from typing import NewType

from barlang.analysis.render.sheet import Sheet
from barlang_shared.game.names import printable

# Markup. Whatever is a plain `str` here is text, and is escaped.
Html = NewType("Html", str)

_SPACE_IN_AN_AMOUNT = re.compile(r"(?<=\d) (?=\d{3}\b|\$)")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def page(
    title: str, headline: str, lead: Iterable[str], parts: Iterable[Html], lang: str = "en"
) -> str:
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    kicker = _text(f"Kártyabarlang · {title}")
    return f"""<!doctype html>
<html lang="{lang}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<link rel="icon" href="data:,">
<title>{kicker}</title>
<style>
{style}</style>
</head>
<body>
<header>
<p class="kicker">{kicker}</p>
<h1>{_text(headline)}</h1>
{_paragraphs(lead)}
</header>
<main>
{"".join(parts)}</main>
</body>
</html>
"""


def key_figures(figures: Iterable[tuple[str, str]], title: str = "") -> Html:
    tiles = "".join(
        f'<div><dt>{_text(label)}</dt><dd class="{_tone(value)}">{_text(value)}</dd></div>'
        for label, value in figures
    )
    above = f"<h2>{_text(title)}</h2>" if title else ""
    return Html(f"{above}<dl>{tiles}</dl>\n")


def figure(title: str, svg: Html, caption: str = "") -> Html:
    below = f"<figcaption>{_text(caption)}</figcaption>" if caption else ""
    return Html(f"<figure><h2>{_text(title)}</h2>{svg}{below}</figure>\n")


def prose(title: str, sentences: Iterable[str]) -> Html:
    return _section(title, _paragraphs(sentences))


def commands(title: str, explained: Iterable[tuple[str, str]]) -> Html:
    body = "".join(f"<p>{_text(why)}</p><code>{_text(line)}</code>\n" for why, line in explained)
    return _section(title, body)


def table(sheet: Sheet) -> Html:
    if not sheet.rows:
        return Html("")
    head = _row("th", sheet.columns, sheet.labels)
    body = "".join(_row("td", row, sheet.labels) for row in sheet.rows)
    grid = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    return _section(sheet.title, f'<div class="scroll" tabindex="0">{grid}</div>')


def _row(tag: str, cells: Sequence[str], labels: int) -> str:
    words = (f"<{tag}>{_text(cell)}</{tag}>" for cell in cells[:labels])
    figures = (f'<{tag} class="figure {_tone(c)}">{_text(c)}</{tag}>' for c in cells[labels:])
    return f"<tr>{''.join(words)}{''.join(figures)}</tr>\n"


def _tone(value: str) -> str:
    """A range runs from one figure to another, so its first sign says nothing of the whole."""
    return "" if " to " in value else {"+": "gain", "-": "loss"}.get(value[:1], "")


def _section(title: str, body: str) -> Html:
    return Html(f"<section><h2>{_text(title)}</h2>{body}</section>\n")


def _paragraphs(sentences: Iterable[str]) -> str:
    markup = "".join(f"<p>{_text(sentence)}</p>" for sentence in sentences)
    return _SPACE_IN_AN_AMOUNT.sub("&nbsp;", markup)


def _text(text: str) -> str:
    return escape(printable(text))
