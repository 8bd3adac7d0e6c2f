def allows(decay: float) -> bool:
    return 0 <= decay < 1
