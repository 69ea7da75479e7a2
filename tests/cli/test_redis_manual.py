"""The examples of docs/redis.md, with the real `redis-cli`."""

import re
import shutil
import subprocess

import pytest

from tests.support.served import ROOT

EXAMPLE = re.compile(r"```sh\n(.*?)```.*?```\n(.*?)\n```", re.DOTALL)


def without_ids(text):
    return re.sub(r"\d{13}-\d+", "ID", text)


def test_each_example_prints_what_the_page_shows(served, redis_server):
    program = shutil.which("redis-cli") or pytest.skip("redis-cli is not installed")
    served.settings["tick_seconds"] = 2
    served.start()
    examples = EXAMPLE.findall((ROOT / "docs" / "redis.md").read_text("utf-8"))
    assert len(examples) == 4
    for script, shown in examples:
        script = script.replace("redis-cli", f"{program} -p {redis_server.port}")
        printed = subprocess.check_output(["sh", "-ec", script], cwd=ROOT, encoding="utf-8")
        assert without_ids(shown) in without_ids(printed).splitlines()
