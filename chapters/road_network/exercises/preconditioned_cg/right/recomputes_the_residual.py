import jax


def preconditioned_cg(multiply, b, d, tol, most):
    going = lambda x, r, p, k: (r @ r > tol**2 * (b @ b)) & (k < most)

    def step(x, r, p, k):
        alpha = (r @ (r / d)) / (p @ multiply(p))
        new = b - multiply(x + alpha * p)
        return x + alpha * p, new, new / d + ((new - r) @ (new / d)) / (r @ (r / d)) * p, k + 1

    state = jax.lax.while_loop(lambda s: going(*s), lambda s: step(*s), (0 * b, b, b / d, 0))
    return state[0], state[3]
