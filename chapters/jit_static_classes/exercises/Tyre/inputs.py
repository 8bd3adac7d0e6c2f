from typing import Any


def allows(diameter: float = 1, settings: Any = ()) -> bool:
    return diameter > 0 and all(each > 0 for (each,) in settings)
