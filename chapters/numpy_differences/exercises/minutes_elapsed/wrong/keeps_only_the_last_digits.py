"""WrongValues: This log runs for years"""


def minutes_elapsed(timestamps):
    minutes = (timestamps % 1_000_000) / 60
    return minutes - minutes[0]
