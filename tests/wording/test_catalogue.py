import re
from pathlib import Path
from string import Formatter

import pytest

from barlang_shared import wording
from barlang_shared.wording import words

TOPICS = sorted({path.stem for path in Path(wording.__file__).parent.glob("*/*.toml")})


def fields_by_key(topic, lang):
    return {
        key: {field for _, field, _, _ in Formatter().parse(text) if field}
        for key, text in words(topic, lang).items()
        if not key.endswith(".one")
    }


@pytest.mark.parametrize("topic", TOPICS)
def test_both_languages_tell_the_same_facts(topic):
    assert fields_by_key(topic, "en") == fields_by_key(topic, "hu")


@pytest.mark.parametrize("topic", TOPICS)
def test_hungarian_puts_no_suffix_or_article_on_a_name_or_a_number(topic):
    for text in words(topic, "hu").values():
        assert not re.search(r"\}[-\w]|\baz? \{", text, re.IGNORECASE), text


@pytest.mark.parametrize("topic", [topic for topic in TOPICS if topic != "common"])
def test_no_topic_repeats_the_common_words(topic):
    assert not words(topic, "en").items() & words("common", "en").items()
