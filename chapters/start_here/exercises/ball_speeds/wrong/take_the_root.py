"""WrongValues: Take the root"""


def ball_speeds(v):
    return (v**2).sum(1)
