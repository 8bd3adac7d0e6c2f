def allows(n: int) -> bool:
    return n >= 2
