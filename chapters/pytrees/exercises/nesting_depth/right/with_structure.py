import jax


def nesting_depth(tree):
    def depth(structure):
        return 0 if structure.node_data() is None else 1 + max(map(depth, structure.children()), default=0)

    return depth(jax.tree.structure(tree))
