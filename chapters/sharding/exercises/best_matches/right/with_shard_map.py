import jax


def best_matches(queries, gallery):
    def search(queries, gallery):
        return (queries @ jax.lax.all_gather(gallery, "batch", tiled=True).T).max(1)

    return jax.shard_map(search, out_specs=jax.P("batch"))(queries, gallery)
