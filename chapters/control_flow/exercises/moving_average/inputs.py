def allows(alpha: float) -> bool:
    return 0 <= alpha <= 1
