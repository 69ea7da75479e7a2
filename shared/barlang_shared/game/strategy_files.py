"""Loads the user's files of strategies. This is the only way in which the den runs outside code."""

import hashlib
import random
import runpy
import traceback
from collections.abc import Iterable
from pathlib import Path

from barlang_shared.errors import BadInput
from barlang_shared.game.strategy import STRATEGIES, Strategy

_digest = ""


def load_strategy_files(paths: Iterable[Path]) -> None:
    """Run each file, and each `*.py` of a folder. Raises BadInput if two register one name."""
    global _digest
    files = files_in(paths)
    # Each file's strategies are kept aside until the end, so that no file can replace another's.
    loaded: dict[str, Strategy] = {}
    sources: dict[str, Path] = {}
    try:
        for file in files:
            for name in _run(file):
                loaded.setdefault(name, STRATEGIES.pop(name))
                if (first := sources.setdefault(name, file)) != file:
                    raise BadInput(f"{first} and {file} both register {name!r}: rename one")
    finally:
        STRATEGIES.update(loaded)
    texts = (file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    digests = sorted(hashlib.sha256(text).digest() for text in texts)
    _digest = hashlib.sha256(b"".join(digests)).hexdigest() if digests else ""


def loaded_digest() -> str:
    """Equal in two processes that loaded the same files, under whatever names. Empty for none."""
    return _digest


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Each file once, however often it is named."""
    return list({file.resolve(): file for path in paths for file in _files_at(path)}.values())


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if files := sorted(path.glob("[!.]*.py")):
        return files
    raise BadInput(f"the folder {path} holds no .py file")


def _run(file: Path) -> list[str]:
    """The names that the file registered."""
    before, callers_chance = dict(STRATEGIES), random.getstate()
    random.seed(0)  # Otherwise a limit that is drawn at the top of the file differs in every run.
    try:
        runpy.run_path(str(file), run_name="barlang_strategy_file")
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        cause = f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")
        raise BadInput(*f"{file} cannot be loaded: {cause}".splitlines()) from error
    finally:
        random.setstate(callers_chance)
    return [name for name, strategy in STRATEGIES.items() if strategy is not before.get(name)]
