from typing import Any


def allows(factor: Any = 1, mode: str = "mul", settings: Any = ()) -> bool:
    return (0, "div") not in [(factor, mode), *settings]
