import jax


def gauss_newton_step(residuals, x):
    J, r = jax.jacfwd(residuals)(x), residuals(x)
    return x - jax.scipy.sparse.linalg.cg(J.T @ J, J.T @ r)[0]
