import jax


def score_entries(score, entries, bonus):
    return [jax.jit(lambda km: score(km, bonus))(km) for km in entries]
