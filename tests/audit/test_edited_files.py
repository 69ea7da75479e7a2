"""A log that an editor has saved."""

from io import BytesIO

import pytest

from barlang.audit import Fault, audit
from barlang_shared.errors import BadInput
from barlang_shared.log.reader import Log
from tests.support.dens import Played, crowd

LOG = Played(crowd()).finish().log()


def test_a_blank_line_is_named_by_the_audit_and_passed_over_by_other_readers():
    saved = LOG + b"\n \n"
    with pytest.raises(Fault, match="it is blank"):
        audit(saved)
    assert len(list(Log(BytesIO(saved), "log").entries())) == audit(LOG).events


def test_lone_carriage_returns_do_not_pass_for_one_unfinished_line():
    with pytest.raises(BadInput, match="carriage return"):
        audit(LOG[:5000].replace(b"\n", b"\r"))
