"""The condition of a while_loop joins two traced tests with `and`."""

from jax import lax

KIND = "traced-branch"
SILENT = False


def broken():
    def months_to_repay(debt):
        def owing(state):
            month, left = state
            return month < 60 and left > 0  # <- here

        return lax.while_loop(owing, lambda s: (s[0] + 1, 1.01 * s[1] - 100), (0, debt))[0]

    return months_to_repay, (950.0,)


def fixed():
    def months_to_repay(debt):
        def owing(state):
            month, left = state
            return (month < 60) & (left > 0)

        return lax.while_loop(owing, lambda s: (s[0] + 1, 1.01 * s[1] - 100), (0, debt))[0]

    return months_to_repay, (950.0,)
