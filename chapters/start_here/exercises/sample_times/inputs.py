def allows(duration: float, count: int) -> bool:
    return duration >= 0 and count >= 2
