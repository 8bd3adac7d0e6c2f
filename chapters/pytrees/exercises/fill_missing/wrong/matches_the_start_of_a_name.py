"""WrongValues: Keep every leaf"""

import jax


def fill_missing(saved, defaults):
    def name(path):
        return jax.tree_util.keystr(path, simple=True, separator="/")

    entries = jax.tree.leaves_with_path(saved, is_leaf=lambda node: node is None)
    found = {name(path): leaf for path, leaf in entries}
    gaps = tuple(key for key, leaf in found.items() if leaf is None)
    return jax.tree.map_with_path(
        lambda path, leaf: leaf if name(path).startswith(gaps) else found[name(path)], defaults
    )
