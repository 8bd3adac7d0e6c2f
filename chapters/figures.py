"""How a notebook gets its drawing code: `from jaxbook.chapters.figures import vmap as figures`."""

import importlib
from types import ModuleType

from jaxbook.contents import CHAPTERS


def __getattr__(name: str) -> ModuleType:
    if name not in [chapter.name for chapter in CHAPTERS]:
        raise AttributeError(f"There is no chapter {name!r}.")
    return importlib.import_module(f"{__package__}.{name}.figures")
