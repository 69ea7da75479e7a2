"""Whole commands, start-up included: `study` beside two blackjack engines, `solve` and `season`."""

import compileall
import json
import os
import random
import resource
import subprocess
import sys
import time
from operator import truediv

from tests.benchmarks.machine import TURNS, spread
from tests.support.served import DEALERS, PLAYERS, ROOT, environment

DAYS = 300
PEER_SECONDS = 2
SOURCE = [str(ROOT / "services"), str(ROOT / "shared")]
EQUILIBRIA = """
from barlang.solution import Terms, best_play
from barlang_shared.settings import load_settings
for players in (2, 3, 4):
    best_play(Terms.within(load_settings().rules()), players)
"""


def openspiel():
    import pyspiel

    game, uniform = pyspiel.load_game("blackjack"), random.Random(1).random
    hit, stand = 0, 1

    def one_hand():
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                deck = state.legal_actions()
                state.apply_action(deck[int(uniform() * len(deck))])
            else:
                state.apply_action(hit if state.get_best_player_total(0) < 17 else stand)
        state.returns()

    return one_hand, 1


def rlcard():
    import rlcard

    table = rlcard.make("blackjack", config={"seed": 1, "game_num_players": 4})

    def four_hands():
        seen, _ = table.reset()
        while not table.is_over():
            seen, _ = table.step(int(seen["obs"][0] >= 17))
        table.get_payoffs()

    return four_hands, 4


def hands_per_cpu_second(play, hands_a_call):
    calls, start = 0, time.process_time()
    while (spent := time.process_time() - start) < PEER_SECONDS:
        for _ in range(500):
            play()
        calls += 500
    return calls * hands_a_call / spent


def study(folder, jobs, **env):
    """Hands per second of CPU time, and of the clock."""

    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    words = ["study", PLAYERS, DEALERS, "--days", DAYS, "--seed", 1, "--jobs", jobs, "--json"]
    cpu_before, start = cpu(), time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, "-m", "barlang", *map(str, words)], cwd=folder, env=environment() | env
    )
    hands = json.loads(output)["hands"]
    return hands / (cpu() - cpu_before), hands / (time.perf_counter() - start)


def seconds(folder, *words):
    start = time.perf_counter()
    subprocess.check_output([sys.executable, *map(str, words)], cwd=folder, env=environment())
    return f"{time.perf_counter() - start:.1f}"


def measure(folder):
    peers = openspiel(), rlcard()
    for packages in SOURCE:  # An installed package has its bytecode ready, so the source must too.
        compileall.compile_dir(packages, quiet=1)
    turns = [
        (
            *(hands_per_cpu_second(*peer) for peer in peers),
            *study(folder, 1),
            study(folder, 1, PYTHONPATH=os.pathsep.join(SOURCE))[0],
            study(folder, 2)[1],
        )
        for _ in range(TURNS)
    ]
    spiel, card, ours, one_job, source, two_jobs = zip(*turns, strict=True)
    yield "OpenSpiel blackjack: hands per CPU second", spread(spiel, ",.0f")
    yield "RLCard blackjack: hands per CPU second", spread(card, ",.0f")
    yield "study --jobs 1: hands per CPU second", spread(ours, ",.0f")
    yield "  times OpenSpiel (target: 1.5)", spread(map(truediv, ours, spiel))
    yield "  times RLCard", spread(map(truediv, ours, card), ".1f")
    yield "  times the source (target: 1.5)", spread(map(truediv, ours, source))
    yield "the same from source: hands per CPU second", spread(source, ",.0f")
    yield "  times OpenSpiel", spread(map(truediv, source, spiel))
    yield "study --jobs 2: times --jobs 1 (target: 1.7)", spread(map(truediv, two_jobs, one_job))
    yield "solve: seconds (target: 30)", seconds(folder, "-m", "barlang", "solve")
    yield "  best play alone (target: 10)", seconds(folder, "-c", EQUILIBRIA)
    season = ("-m", "barlang", "season", PLAYERS, DEALERS, "--seed", 1)
    yield "season on the examples: seconds", seconds(folder, *season)
