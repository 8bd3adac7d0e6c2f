"""BrokenRule: changed the `data` of the BCOO that it was given"""


def drop_small(matrix, threshold):
    matrix.data = matrix.data * (abs(matrix.data) >= threshold)
    return matrix
