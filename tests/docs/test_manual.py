"""The manual against the product."""

import pkgutil
import re
import shlex

import pytest

from barlang.cli.main import COMMANDS, main
from barlang_shared.settings import Settings
from tests.support.served import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
QUICKER = {
    "solve": ["--rounds=2000", "--seats=2"],
    "season": ["--days=3"],
    "plan": ["--days=2", "--hours=0.3", "--runs=20", "--jobs=1"],
}


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def test_the_readmes_commands_work(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    section = re.search(r"## How should the den be run\?.*?\n## ", read("README.md"), re.DOTALL)[0]
    for command in "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL)).splitlines():
        words = shlex.split(command, comments=True)[1:]
        assert main(words + QUICKER.get(words[0], [])) == 0, command


def test_every_hungarian_name_leads_to_its_counterpart():
    rows = re.findall(r"^\| (\*\*)?(\w+)\** \| \[?`([\w.]+)`", read("docs/rules.md"), re.MULTILINE)
    for is_class, hungarian, name in rows:
        if is_class:
            counterpart = owner = pkgutil.resolve_name(name)
        else:
            counterpart = getattr(owner, name)
        assert hungarian in counterpart.__doc__
    assert len(rows) == 33


def test_every_command_and_setting_is_described():
    page = read("docs/commands.md")
    settings = {name for name, field in Settings.model_fields.items() if field.description}
    assert [name for name in settings if f"`{name.upper()}`" not in page] == []
    assert [name for name in COMMANDS if not re.search(f"`{name}[ `]", page)] == []
    for name, default in re.findall(r"^\| `([A-Z_]+)` \| ([\d.]+) \|", page, re.MULTILINE):
        assert str(Settings.model_fields[name.lower()].default) == default


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert heading in [title.lower().replace(" ", "-") for title in titles]
