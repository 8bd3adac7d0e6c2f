def allows(steps: int) -> bool:
    return steps >= 0
