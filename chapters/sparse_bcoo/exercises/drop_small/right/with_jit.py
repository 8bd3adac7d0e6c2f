import jax


@jax.jit
def drop_small(matrix, threshold):
    matrix.data = matrix.data * (abs(matrix.data) >= threshold)
    return matrix
