"""The kinds of mistake. Each module or folder here declares one as `KIND`, and is listed nowhere else."""

import importlib
import pkgutil

from ..kind import Kind

_declared = (
    importlib.import_module(f".{each.name}", __name__).KIND for each in pkgutil.iter_modules(__path__)
)

KINDS: dict[str, Kind] = {kind.name: kind for kind in sorted(_declared, key=lambda kind: kind.rank)}
DETECTORS = tuple(
    sorted((each for kind in KINDS.values() for each in kind.detectors), key=lambda each: each.listed)
)
