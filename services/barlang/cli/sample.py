"""`barlang sample`: writes a player file and a dealer file to start from."""

import shlex
from functools import partial
from pathlib import Path
from random import Random

from barlang.output.targets import Target, check_targets, replacing
from barlang.request import Request, option, positional
from barlang.roster.samples import sample_files
from barlang.roster.table import MAX_ROWS
from barlang_shared.errors import BadInput
from barlang_shared.game.rules import MIN_PLAYERS
from barlang_shared.settings import Count


class SampleRequest(Request):
    folder: Path = positional("DIR", "made if it does not exist")
    players: Count = option("how many", 40, "N", ge=MIN_PLAYERS, le=MAX_ROWS)
    dealers: Count = option("how many", 5, "N", ge=1, le=MAX_ROWS)
    seed: int = option("the same seed writes the same", 1, "SEED")
    force: bool = option("overwrite files that are there", False)


def sample(request: SampleRequest) -> None:
    folder = request.folder
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file: name a folder")
    paths = folder / "players.csv", folder / "dealers.csv"
    # Seeded with text, as Random takes -1 for 1.
    texts = sample_files(request.players, request.dealers, Random(str(request.seed)))
    files = {path: text.encode() for path, text in zip(paths, texts, strict=True)}
    folder.mkdir(parents=True, exist_ok=True)
    check_targets([Target(path, partial(_holds, files[path])) for path in paths], [], request.force)
    for path, data in files.items():
        with replacing(path) as file:
            file.write(data)
    print(f"Wrote {paths[0]} and {paths[1]}. To play a day with them:")
    print(shlex.join(["barlang", "run", *map(str, paths)]))


def _holds(data: bytes, path: Path) -> bool:
    """Only the very same bytes are safe to replace: any other file may have been edited."""
    return path.stat().st_size == len(data) and path.read_bytes() == data
