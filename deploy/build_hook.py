"""A hook of the build, which compiles the round with mypyc. If that fails, the source runs."""

import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilderConfig


class CompileRound(BuildHookInterface[WheelBuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # The work is done on a copy, so that no binary is left to hide an edit of the source.
        self._folder = Path(mkdtemp())
        if version != "editable" and self._compile():
            for binary in self._folder.rglob(f"*{EXTENSION_SUFFIXES[0]}"):
                build_data["force_include"][str(binary)] = str(binary.relative_to(self._folder))
            build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._folder)

    def _compile(self) -> bool:
        for package in map(Path, self.build_config.packages):
            shutil.copytree(self.root / package, self._folder / package.name)
        # Other modules only lend their types: the build lacks most of what they import.
        options = ["--follow-imports=silent", "--config-file="]
        mypyc = [sys.executable, "-m", "mypyc", *options, *self.config["modules"]]
        if subprocess.run(mypyc, cwd=self._folder).returncode:
            self.app.display_warning("The round was not compiled, so it will run from source.")
            return False
        shutil.rmtree(self._folder / "build")
        return True
