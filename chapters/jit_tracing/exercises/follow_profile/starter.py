import jax


def follow_profile(model, profile):
    @jax.jit
    def calories(km):
        return model(km, profile["kg"])

    return calories
