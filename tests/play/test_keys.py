import pytest

from barlang_shared.wording import words

QUESTIONS = ["hold buy swap", "back", "truth lie", "join sit_out change", "wait change"]


@pytest.mark.parametrize("lang", ["en", "hu"])
@pytest.mark.parametrize("choices", QUESTIONS)
def test_no_answer_has_two_meanings_at_one_question(lang, choices):
    names = [*choices.split(), "home", "advice", "help"]
    keys = [key for name in names for key in words("play", lang)[f"keys.{name}"].split()]
    assert len(keys) == len(set(keys))
