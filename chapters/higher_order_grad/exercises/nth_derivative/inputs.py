def allows(n: int, x: float) -> bool:
    return n >= 0 and isinstance(x, float)
