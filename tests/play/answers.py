"""People at the keyboard, each a function from the last question to a line."""

import re
from random import Random

# Two seats are solved in a moment.
SMALL = ("--seats", "2", "--capacity", "4")


def enter(question):
    return ""


def replying(**lines):
    """Enter, but for the questions that are named."""
    marks = {
        "table": "Which table",
        "plan": "next round?",
        "move": "Your turn",
        "card": "Which card",
        "declare": "do you declare",
        "wait": "no game for",
    }

    def answer(question):
        return next((line for name, line in lines.items() if marks[name] in question), "")

    return answer


def at_random(seed):
    """Any choice that is offered but going home, and now and then nonsense."""
    random = Random(seed)

    def answer(question):
        keys = [key for key in re.findall(r"(?<!\S)(\w|\d+): ", question) if key != "q"]
        return random.choice([*keys, "", "", "a" if "[" not in question else "zz"])

    return answer
