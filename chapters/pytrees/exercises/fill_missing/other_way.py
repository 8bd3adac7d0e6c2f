"""Look each leaf up by its path, which the next section explains. `None` adds no entry."""

import jax


def fill_missing(saved, defaults):
    found = dict(jax.tree.leaves_with_path(saved))
    return jax.tree.map_with_path(found.get, defaults)
