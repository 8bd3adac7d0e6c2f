VARIANCES = """
def pixel_variances(x, y, count):
    sizes = jnp.bincount(y, length=count)[:, None, None]
    means = jax.ops.segment_sum(x, y, count) / sizes
    return {}
"""
CENTRE = """
from jaxbook.chapters.library_tour import shift_image
def centre_ink(image):
    moments, ink = (jnp.indices(image.shape) * image).sum((1, 2)), image.sum()
    size = jnp.array(image.shape)
    offset = (size - 1) / 2 - jnp.nan_to_num(moments / ink)
    return {}
"""
SMOOTHED = """
def smoothed_loss(logits, labels, doubt):
    c = logits.shape[1]
    hot, logs = jax.nn.one_hot(labels, c), jax.nn.log_softmax(logits)
    targets = (1 - doubt) * hot + doubt / c
    return {}
"""
RUN = """
import optax
def run_optimiser(optimiser, loss, start, steps):
    def step(_, carry):
        params, old = carry
        updates, new = optimiser.update(jax.grad(loss)(params), {})
        return {}
    return jax.lax.fori_loop(0, steps, step, (start, optimiser.init(start)))[0]
"""
SIGN = """
import optax
def sign_momentum(rate, decay):
    def signs(tree, by=-rate):
        return jax.tree.map(lambda m: by * jnp.sign(m), tree)
    def update(g, old, params=None):
        new = jax.tree.map(lambda m, g: decay * m + (1 - decay) * g, old, g)
        return {}
    return optax.GradientTransformation(lambda p: jax.tree.map(jnp.zeros_like, p), update)
"""
PERCEPTRON = """
def perceptron_step(params, pixels, label):
    guess = jnp.argmax(params["W"] @ pixels + params["b"])
    signs = jnp.zeros_like(params["b"]).at[label].set(1.0).at[guess].{}(-1.0)
    return jax.tree.map(lambda p, d: {}, params, dict(W=jnp.outer(signs, pixels), b=signs))
"""

WRONG = {
    "pixel_variances": [
        (VARIANCES.format("jax.ops.segment_sum((x - means[y]) ** 2, y, count)"), "sums of squares"),
        (VARIANCES.format("jax.ops.segment_sum((x - means[y]) ** 2, y, count) / (sizes - 1)"), "one less"),
        (VARIANCES.format("jax.ops.segment_sum((x - x.mean(0)) ** 2, y, count) / sizes"), "as NumPy would"),
        (VARIANCES.format("jax.ops.segment_sum((x - means[y]) ** 2, y) / sizes"), "num_segments=count"),
        (
            VARIANCES.format("jnp.stack([x.var(0, where=(y == c)[:, None, None]) for c in range(count)])"),
            "grows with the number of labels",
        ),
    ],
    "shortlist_accuracy": [
        ("def shortlist_accuracy(s, y, k): return (jax.lax.top_k(s, k)[1] == y[:, None]).mean()", "n × k"),
        (
            "def shortlist_accuracy(s, y, k): return (jax.lax.top_k(s, k)[1] == y[:, None]).sum()",
            "number of hits",
        ),
        (
            "def shortlist_accuracy(s, y, k): return (s.argsort()[:, :k] == y[:, None]).any(1).mean()",
            "fewer than k",
        ),
        (
            "def shortlist_accuracy(s, y, k): return jnp.isin(y, jax.lax.top_k(s, k)[1]).mean()",
            "fewer than k",
        ),
        ("def shortlist_accuracy(s, y, k): return (s.argmax(1) == y).mean()", "fewer than k"),
    ],
    "centre_ink": [
        (CENTRE.format("shift_image(image, -offset)"), "sign of the offset"),
        (CENTRE.format("shift_image(image, offset[::-1])"), "swapped"),
        (CENTRE.format("shift_image(image, offset + 0.5)"), "half a pixel"),
        (CENTRE.format("shift_image(image, offset.round())"), "whole pixels"),
        (CENTRE.format("shift_image(image, (size - 1) / 2 - moments / ink)"), "0 / 0"),
        (CENTRE.format("shift_image(image, (size - 1) / 2 - moments / jnp.maximum(ink, 1))"), "is faint"),
    ],
    "smoothed_loss": [
        (
            "def smoothed_loss(z, y, d): return -(((1 - d) * jax.nn.one_hot(y, 10) + d / 10) * jax.nn.log_softmax(z)).sum(1).mean()",
            "need not be ten",
        ),
        (
            SMOOTHED.format("-(targets * jnp.log(jax.nn.softmax(logits))).sum(1).mean()"),
            "Stay with logarithms",
        ),
        (SMOOTHED.format("-(targets * jnp.log(jax.nn.softmax(logits) + 1e-9)).sum(1).mean()"), "returned"),
        (SMOOTHED.format("-(targets * logs).mean()"), "averaged over the classes"),
        (SMOOTHED.format("-(targets * logs).sum()"), "Return their mean"),
        (
            SMOOTHED.format("-(jnp.where(hot, 1 - doubt, doubt / (c - 1)) * logs).sum(1).mean()"),
            "a share too",
        ),
    ],
    "run_optimiser": [
        (RUN.format("old, params", "optax.apply_updates(params, updates), old"), "momentum was lost"),
        (RUN.format("old", "optax.apply_updates(params, updates), new"), "third argument"),
        (RUN.format("old, start", "optax.apply_updates(params, updates), new"), "current parameters"),
        (RUN.format("old, params", "jax.tree.map(jnp.subtract, params, updates), new"), "uphill"),
        (
            """
            import optax
            def run_optimiser(optimiser, loss, params, steps):
                state = optimiser.init(params)
                for _ in range(steps):
                    updates, state = optimiser.update(jax.grad(loss)(params), state, params)
                    params = optax.apply_updates(params, updates)
                return params
            """,
            "grows with the number of steps",
        ),
    ],
    "sign_momentum": [
        (SIGN.format("signs(new, rate), new"), "uphill"),
        (SIGN.format("signs(new), old"), "latest gradient alone"),
        (SIGN.format("signs(old), new"), "one step late"),
        (SIGN.format("new, signs(new)"), "in that order"),
        (SIGN.format("-rate * jnp.sign(new), new"), "any pytree"),
        (SIGN.format("jax.tree.map(lambda m: jnp.where(m > 0, -rate, rate), new), new"), "sign of 0"),
        (SIGN.format("signs(new), new").replace(", params=None", ""), "Accept `params=None`"),
        (SIGN.format("signs(new), new").replace("optax.GradientTransformation", ""), "Return `optax."),
    ],
    "perceptron_step": [
        (
            """
            def perceptron_step(p, x, label):
                guess = jnp.argmax(p['W'] @ x + p['b'])
                s = jnp.zeros_like(p['b']).at[label].add(1).at[guess].add(-1)
                return jax.tree.map(lambda old, d: jnp.where(guess == label, old, (old + d).clip(-3, 3)), p, {'W': jnp.outer(s, x), 'b': s})
            """,
            "returned 5, expected 3",
        ),
        (PERCEPTRON.format("set", "jnp.clip(p + d, -3, 3)"), "should cancel"),
        (PERCEPTRON.format("add", "p + d"), "not been clipped"),
        (PERCEPTRON.format("add", "jnp.clip(p + d, a_min=-3, a_max=3)"), "table of removed names"),
        (PERCEPTRON.format("add", "jnp.clip(p + d, min=-3)"), "both are clipped"),
        (PERCEPTRON.format("add", "jnp.clip(p + d, max=3)"), "both are clipped"),
    ],
}

RIGHT = {
    "pixel_variances": [
        VARIANCES.format("jax.ops.segment_sum(x**2, y, count) / sizes - means**2"),
        VARIANCES.format("jnp.einsum('nc,nhw->chw', jax.nn.one_hot(y, count), (x - means[y]) ** 2) / sizes"),
    ],
    "shortlist_accuracy": [
        "def shortlist_accuracy(s, y, k): return jax.vmap(jnp.isin)(y, s.argsort()[:, -k:]).mean()"
    ],
    "centre_ink": [
        CENTRE.format("jnp.where(ink > 0, shift_image(image, (size - 1) / 2 - moments / ink), 0)"),
        CENTRE.format("shift_image(image, (size - 1) / 2 - moments / (ink + 1e-8))"),
        CENTRE.format(
            "jax.scipy.ndimage.map_coordinates(image, list(jnp.indices(image.shape) - offset[:, None, None]), 1)"
        ),
    ],
    "smoothed_loss": [
        "import optax\n"
        + SMOOTHED.format("optax.softmax_cross_entropy(logits, optax.smooth_labels(hot, doubt)).mean()")
    ],
    "sign_momentum": [
        """
        import optax

        def sign_momentum(r, d):
            return optax.lion(r, d, d, weight_decay=0.0)
        """,
        """
        import optax

        def sign_momentum(rate, decay):
            return optax.chain(optax.trace(decay), optax.sign_sgd(rate))
        """,
        SIGN.format("signs(new), new").replace("params=None", "params"),
    ],
}
