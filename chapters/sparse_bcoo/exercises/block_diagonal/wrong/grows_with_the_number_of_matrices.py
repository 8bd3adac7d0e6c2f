"""ProgramGrows: over = matrices"""

import jax
from jax.experimental.sparse import BCOO


def block_diagonal(a):
    return BCOO.fromdense(jax.scipy.linalg.block_diag(*a.todense()), nse=a.data.size)
