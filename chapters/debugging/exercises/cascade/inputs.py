def allows(limit: float) -> bool:
    return limit >= 0
