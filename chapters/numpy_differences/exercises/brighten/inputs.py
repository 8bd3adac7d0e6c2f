def allows(amount: int) -> bool:
    return -255 <= amount <= 255
