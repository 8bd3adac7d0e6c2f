"""Everything that a mark depends on, apart from the student's files and the exercise."""

import functools
import hashlib
import json
import os
import platform
from dataclasses import dataclass
from importlib import metadata, resources
from pathlib import Path

from .isolation import site_folders
from .sandbox import Limits


@dataclass(frozen=True)
class Conditions:
    """How this run grades."""

    limits: Limits
    isolated: bool

    @functools.cached_property
    def environment(self) -> str:
        """A digest of the limits, of Python, of every installed package and of the checker's own code."""
        installed = [
            sorted(set(os.listdir(each)) - {"__pycache__"}) for each in site_folders() if each.is_dir()
        ]
        settings = [self.limits.timeout, self.limits.memory, platform.python_version(), installed]
        digest = hashlib.sha256(json.dumps(settings).encode())
        # A clone's version number does not change with its code.
        for package in ("jaxbook", "jaxbook.chapters"):
            for path in sorted(Path(str(resources.files(package))).rglob("*.py")):
                digest.update(path.read_bytes())
        return digest.hexdigest()

    def __str__(self) -> str:
        versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("jaxbook", "jax", "numpy"))
        isolation = "isolated by bubblewrap" if self.isolated else "NOT isolated"
        return (
            f"This run graded on the CPU, with students' code {isolation}. "
            f"Each question had {self.limits.timeout:g} s and {self.limits.memory:g} MB. "
            f"It used Python {platform.python_version()}, {versions}."
        )
