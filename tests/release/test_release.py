"""What each release's manual showed, as its own code recorded it. Never regenerate those files."""

import json
import pkgutil
from collections import defaultdict
from pathlib import Path

import pytest

from tests.release import surface

RELEASES = [json.loads(path.read_bytes()) for path in Path(__file__).parent.glob("release-*.json")]
LOGS = {flags: hashes for release in RELEASES for flags, hashes in release["logs"].items()}


def released(part):
    """The names that any release had, under each heading of this part."""
    names = defaultdict(set)
    for release in RELEASES:
        for heading, listed in release[part].items():
            names[heading].update(listed)
    return names


def lost(then, now):
    missing = {name: set(keys) - set(now[name]) for name, keys in then.items()}
    return {name: keys for name, keys in missing.items() if keys}


@pytest.mark.parametrize("flags", sorted(LOGS))
def test_a_seed_gives_the_same_logs(flags):
    assert surface.log_hashes(flags) == LOGS[flags]


def test_every_command_keeps_its_flags():
    flags = released("flags")
    ignored_then = (
        "capacity cheat-rate dealer-wage hours min-till referee-wage reserve strategy till"
    )
    withdrawn = {"solve": {f"--{name}" for name in ignored_then.split()}}
    assert lost(flags, {name: surface.flags_of(name) for name in flags}) == withdrawn


def test_every_record_keeps_its_keys():
    assert not lost(released("records"), surface.record_keys())


def test_a_served_den_keeps_its_keys_and_routes(served):
    assert not lost(released("served"), surface.served_keys(served))


def test_the_python_interface_keeps_its_fields_and_parameters():
    names = released("python")
    assert not lost(names, {name: surface.shape_of(name) for name in names})


@pytest.mark.parametrize("name", sorted({name for each in RELEASES for name in each["brief"]}))
def test_the_classes_of_the_brief_keep_their_places_and_methods(name):
    assert callable(pkgutil.resolve_name(name))
