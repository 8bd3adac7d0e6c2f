import numpy as np


def steepest_grade(track):
    east, north, up = (track[1:] - track[:-1]).T
    grades = 100 * up / np.hypot(east, north)
    if grades.max() < 0:
        return 0.0
    return float(grades.max())
