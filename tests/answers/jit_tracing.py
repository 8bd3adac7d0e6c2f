def grade(result, hypot="jnp.hypot"):
    return f"""
    def steepest_grade(track):
        east, north, up = (track[1:] - track[:-1]).T
        grades = 100 * up / {hypot}(east, north)
        return {result}
    """


def stretch(faults, decorator='@jax.jit(static_argnames=("seconds", "unit"))'):
    return f"""
    {decorator}
    def best_stretch(metres, seconds, unit, limit):
        speeds = (metres[seconds:] - metres[:-seconds]) / seconds * (3.6 if unit == "km/h" else 1)
        return jnp.where({faults}, 0, speeds).max()
    """


def median(filler, result):
    return f"""
    def padded_median(padded, length):
        ordered = jnp.sort(jnp.where(jnp.arange(len(padded)) < length, padded, {filler}))
        return {result}
    """


def padding(result, size="2 ** (n - 1).bit_length()", pad="np.pad(heights, (0, size - n))"):
    return f"""
    def call_padded(f, heights):
        n = len(heights)
        size = {size}
        padded = {pad}
        return {result}
    """


def chunks(
    size=512, stride="size", warm=True, jit="jax.jit", part="np.asarray(costs(padded))[: len(piece) - 1]"
):
    return f"""
    def prepare_total(cost, size={size}):
        costs = {jit}(lambda heights: cost(heights[:-1], heights[1:]))
        if {warm}:
            costs(np.ones(size + 1, np.float32))

        def total(heights):
            result = 0.0
            for start in range(0, len(heights) - 1, {stride}):
                piece = heights[start : start + size + 1]
                padded = np.pad(piece, (0, size + 1 - len(piece)))
                result += float({part}.sum())
            return result

        return total
    """


FAULTS = "(limit > 0) & (speeds > limit)"
MIDDLE = "(ordered[(length - 1) // 2] + ordered[length // 2]) / 2"
CUT = "np.asarray(f(padded))[:n]"

WRONG = {
    "steepest_grade": [
        (grade("grades.max()"), "never rises"),
        (grade("jnp.abs(grades).max()"), "descent as a climb"),
        (grade("jnp.maximum(grades, 0)[up.argmax()]"), "step that rises most"),
        (grade("max(grades.max(), 0)"), "TracerBoolConversionError"),
        (grade("float(jnp.maximum(grades.max(), 0))"), "`float` works on actual numbers"),
        (grade("jnp.maximum(grades.max(), 0)", hypot="np.hypot"), "can be traced: `jnp.hypot(east, north)`"),
    ],
    "follow_profile": [
        ("def follow_profile(m, p): return lambda km, kg=p['kg']: jax.jit(m)(km, kg)", "the first weight"),
        ("def follow_profile(m, p): return lambda km: m(km, p['kg'])", "was not compiled"),
        (
            "def follow_profile(m, p): return lambda km: jax.jit(m, static_argnums=1)(km, p['kg'])",
            "65.0 baked in",
        ),
        (
            "def follow_profile(m, p): return lambda km: jax.jit(lambda *a: m(*a))(km, p['kg'])",
            "a new function",
        ),
        ("def follow_profile(m, p): return lambda km: jax.jit(m)(p['kg'], km)", "takes `km` first"),
        ("def follow_profile(m, p): return m(1.0, p['kg'])", "must return a function"),
    ],
    "score_entries": [
        ("def score_entries(s, e, b): return [jax.jit(s)(km, b) for km in e]", "a weak type differs"),
        ("def score_entries(s, e, b): return [jax.jit(s)(float(km), b) for km in e]", "weak int32[]"),
        ("def score_entries(s, e, b): return [jax.jit(s)(km, float(b)) for km in np.array(e)]", "(int32[], "),
        (
            "def score_entries(s, e, b): return [jax.jit(s)(int(km), int(b)) for km in e]",
            "lost the fractions",
        ),
        ("def score_entries(s, e, b): return [s(km, b) for km in e]", "was not compiled"),
        ("def score_entries(s, e, b): return jax.jit(s)(np.float32(e), float(b))", "that one entry alone"),
        (
            "def score_entries(s, e, b): return jax.jit(jax.vmap(s, (0, None)))(np.float32(e), float(b))",
            "given a new function",
        ),
        (
            "def score_entries(s, e, b): return [jax.jit(lambda km: s(km, b))(float(km)) for km in e]",
            "as a traced argument",
        ),
    ],
    "best_stretch": [
        (stretch("speeds > limit"), "means no limit"),
        (stretch("False"), "were kept"),
        (stretch("(limit > 0) & (speeds >= limit)"), "strictly above"),
        (stretch("limit > 0 and speeds > limit"), "`(limit > 0) & (speeds > limit)`"),
        (stretch("limit > 0 & speeds > limit"), "in brackets"),
        (stretch(FAULTS).replace(", 0, speeds", ", -jnp.inf, speeds"), "Every speed here is a fault"),
        (stretch('(limit > 0) & (speeds / (3.6 if unit == "km/h" else 1) > limit)'), "a limit in km/h"),
        (stretch(FAULTS, ""), "no longer a jitted function"),
        (stretch(FAULTS, "@jax.jit(static_argnums=(1, 2, 3))"), "compiled again"),
        (stretch(FAULTS, "@jax.jit(static_argnums=1)"), "`unit` must stay static"),
        (stretch(FAULTS, "@jax.jit(static_argnums=2)"), "length of a slice"),
    ],
    "padded_median": [
        ("def padded_median(p, n): return jnp.median(p[:n])", "Keep every entry"),
        (
            "def padded_median(p, n): return jnp.nanmedian(jnp.where(p == 0, jnp.nan, p))",
            "whatever the entries",
        ),
        (median("0", "jnp.median(ordered)"), "harmless only to a sum"),
        (median("jnp.inf", "jnp.median(ordered)"), "middle of the whole array"),
        (median("jnp.inf", "ordered[length // 2]"), "mean of the middle two"),
        (median("0", MIDDLE), "something that sorts last"),
        (median("1e9", MIDDLE), "These real entries are huge"),
        (median("jnp.inf", "jnp.where(length % 2, ordered[length // 2], 0)"), "whatever the entries"),
    ],
    "call_padded": [
        (padding("f(padded)[:n]"), "even a slice"),
        (padding(CUT, pad="jnp.pad(heights, (0, size - n))"), "`_pad`"),
        (padding("f(heights)"), "only a few different lengths"),
        (padding(CUT, size="max(n, 1024)"), "expected at most 260"),
        (padding(CUT, size="next(s for s in (256, 512, 1024) if s >= n)"), "no largest bucket"),
        (padding(f"jax.device_put({CUT})"), "not a NumPy array"),
        (padding("np.asarray(f(padded))"), "cut the padding off"),
        (padding("np.asarray(f(padded))[-n:]", pad="np.pad(heights, (size - n, 0))"), "Pad at the end"),
    ],
    "prepare_total": [
        (chunks(stride="size + 1"), "steps that join two chunks"),
        (chunks(part="np.asarray(costs(padded))"), "padding adds nothing"),
        (chunks(part="(costs(padded) * np.float32(np.arange(size) < len(piece) - 1))"), "0 × NaN is NaN"),
        (chunks(warm=False), "a call with 3 heights compiled"),
        (chunks(part="costs(padded)[: len(piece) - 1]"), "any other JAX operation"),
        (chunks(size=20_000), "expected at most 4,096"),
        (chunks(jit=""), "was not compiled"),
    ],
}

RIGHT = {
    "steepest_grade": [grade("jnp.where(grades.max() < 0, 0, grades.max())")],
    "follow_profile": ["def follow_profile(m, p): return lambda km: float(jax.jit(m)(km, p['kg']))"],
    "score_entries": [
        "def score_entries(s, e, b): return jnp.stack([jax.jit(s)(jnp.float32(km), jnp.float32(b)) for km in e])",
        "def score_entries(s, e, b): return jax.vmap(jax.jit(s), (0, None))(np.float32(e), float(b))",
    ],
    "best_stretch": [
        stretch("speeds > jnp.where(limit == 0, jnp.inf, limit)", "@jax.jit(static_argnums=(1, 2))")
    ],
    "padded_median": [median("jnp.nan", MIDDLE), median("jnp.finfo(padded.dtype).max", MIDDLE)],
    "call_padded": [
        padding("np.array(f(jnp.asarray(padded)))[:n]"),
        padding(CUT, size="n + -n % 100"),
        padding(CUT, pad="np.concatenate([heights, np.zeros(size - n)])"),
    ],
    "prepare_total": [chunks(size=4096), chunks(size=7)],
}
