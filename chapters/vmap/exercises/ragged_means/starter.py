import jax


def ragged_means(padded, lengths):
    def mean(row, length):
        return row[:length].mean()

    return jax.vmap(mean)(padded, lengths)
