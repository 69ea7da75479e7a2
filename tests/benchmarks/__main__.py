"""`make bench`, or `make bench ARGS="engine served"` for some. Compare only within one run."""

import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

BENCHMARKS = ("engine", "served", "workers", "response")

if __name__ == "__main__":
    chosen = sys.argv[1:] or BENCHMARKS
    if not set(chosen) <= set(BENCHMARKS):
        sys.exit(f"choose among: {' '.join(BENCHMARKS)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in chosen:
        with tempfile.TemporaryDirectory() as folder:
            for label, figure in importlib.import_module(f"tests.benchmarks.{name}").measure(
                Path(folder)
            ):
                print(f"{label:<68} {figure}", flush=True)
