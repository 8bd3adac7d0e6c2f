import jax


def rolling(f, signals, width):
    windows = jax.lax.conv_general_dilated_patches(signals[:, None], (width,), (1,), "VALID")
    return jax.vmap(jax.vmap(f, in_axes=1))(windows)
