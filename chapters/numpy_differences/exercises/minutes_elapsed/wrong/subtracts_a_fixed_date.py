"""WrongValues: advice = Entry k"""


def minutes_elapsed(timestamps):
    minutes = (timestamps - 1_700_000_000) / 60
    return minutes - minutes[0]
