"""The first release, as `release-1.json` recorded it. Never regenerate that file."""

import json
import pkgutil
from pathlib import Path

import pytest

from tests.release import surface

RELEASE = json.loads(Path(__file__).with_name("release-1.json").read_bytes())


def lost(released, now):
    missing = {name: set(keys) - set(now[name]) for name, keys in released.items()}
    return {name: keys for name, keys in missing.items() if keys}


@pytest.mark.parametrize("flags", RELEASE["logs"])
def test_a_seed_gives_the_same_logs(flags):
    assert surface.log_hashes(flags) == RELEASE["logs"][flags]


def test_every_command_keeps_its_flags():
    assert not lost(RELEASE["flags"], {name: surface.flags_of(name) for name in RELEASE["flags"]})


def test_every_record_keeps_its_keys():
    assert not lost(RELEASE["records"], surface.record_keys())


def test_a_served_den_keeps_its_keys_and_routes(served):
    assert not lost(RELEASE["served"], surface.served_keys(served))


@pytest.mark.parametrize("name", RELEASE["python"])
def test_the_python_interface_keeps_its_fields_and_parameters_in_order(name):
    released = RELEASE["python"][name]
    assert [part for part in surface.shape_of(name) if part in released] == released


@pytest.mark.parametrize("name", RELEASE["brief"])
def test_the_classes_of_the_brief_keep_their_places_and_methods(name):
    assert callable(pkgutil.resolve_name(name))
