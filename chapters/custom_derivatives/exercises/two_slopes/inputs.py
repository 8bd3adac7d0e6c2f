def allows(h: float) -> bool:
    return h > 0
