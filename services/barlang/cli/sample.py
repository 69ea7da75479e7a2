"""`barlang sample`: writes a player file and a dealer file to start from."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path
from random import Random

from barlang.cli.options import Action, whole_number
from barlang.roster import MAX_ROWS
from barlang.roster.samples import sample_files
from barlang_shared.errors import BadInput
from barlang_shared.game.rules import MIN_PLAYERS


def define_sample(parser: ArgumentParser) -> Action:
    parser.add_argument("folder", metavar="DIR", type=Path, help="made if it does not exist")
    for flag, least, default in (("--players", MIN_PLAYERS, 40), ("--dealers", 1, 5)):
        parser.add_argument(
            flag,
            type=whole_number(least, MAX_ROWS),
            default=default,
            metavar="N",
            help="how many (default: %(default)s)",
        )
    parser.add_argument(
        "--seed", type=int, default=1, help="the same seed writes the same (default: %(default)s)"
    )
    parser.add_argument("--force", action="store_true", help="overwrite files that are there")
    return _sample


def _sample(args: Namespace) -> None:
    folder: Path = args.folder
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file: name a folder")
    paths = folder / "players.csv", folder / "dealers.csv"
    # Seeded with text, as Random takes -1 for 1.
    texts = sample_files(args.players, args.dealers, Random(str(args.seed)))
    files = {path: text.encode() for path, text in zip(paths, texts, strict=True)}
    for path, data in files.items():
        if path.exists() and not args.force and path.read_bytes() != data:
            raise BadInput(f"{path} is already there: name another folder, or add --force")
    folder.mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        path.write_bytes(data)
    print(f"Wrote {paths[0]} and {paths[1]}. To play a day with them:")
    print(shlex.join(["barlang", "run", *map(str, paths)]))
