LOWEST = """
def lowest_point(levels):
    def visit(best, item):
        lowest, when = best
        hour, level = item
        lower = level {comparison} lowest
        return ({carry}), None

    hours = jnp.arange(len(levels), dtype={dtype})
    return jax.lax.scan(visit, (levels[0], hours[0]), (hours, levels))[0]
"""
LEVEL, HOUR = "jnp.where(lower, level, lowest)", "jnp.where(lower, hour, when)"

CHECKED = """
from jax.experimental import checkify

{wrap}
def checked_levels(start, flows, brim):
    def advance(before, item):
        hour, flow = item
        level = before + flow
        checkify.check({good}, "bad level in hour {{hour}}", hour={hour})
        return level, level

    return jax.lax.scan(advance, start, (jnp.arange(len(flows)), flows))[1]
"""


def checked(good="(level >= 0) & (level <= brim)", hour="hour", wrap="@checkify.checkify"):
    return CHECKED.format(good=good, hour=hour, wrap=wrap)


CASCADE = """
def cascade(start, rains, brims, limit):
    def hour(levels, rain):
        excess = jnp.maximum(levels - brims, 0)
        passed = jnp.minimum(excess, limit)
        levels = levels - passed + {received} + rain
        return levels, levels

    return jax.lax.scan(hour, start, rains)[1]
"""

WRONG = {
    "hours_in_band": [
        ("def hours_in_band(x, low, high): return (low <= x & x <= high).sum(1)", "in brackets"),
        ("def hours_in_band(x, low, high): return (low <= x and x <= high).sum(1)", "Join two comparisons"),
        ("def hours_in_band(x, low, high): return ((low < x) & (x < high)).sum(1)", "counts too"),
        ("def hours_in_band(x, low, high): return ((low <= x) | (x <= high)).sum(1)", "every hour"),
    ],
    "lowest_point": [
        (LOWEST.format(comparison="<", carry=f"{HOUR}, {LEVEL}", dtype="float"), "Follow the carry"),
        (LOWEST.format(comparison="<=", carry=f"{LEVEL}, {HOUR}", dtype="int"), "a tie is not lower"),
        (LOWEST.format(comparison="<=", carry=f"{HOUR}, {LEVEL}", dtype="int"), "what `visit` unpacks"),
    ],
    "running_cost": [
        ("def running_cost(e, p): return jnp.cumsum(e * p[jnp.arange(len(e))])", "keep paying the last"),
        (
            "def running_cost(e, p): return jnp.cumsum(e * p[(jnp.arange(len(e)) + 1) % len(p)])",
            "next hour's price",
        ),
        (
            "def running_cost(e, p): return jnp.cumsum(jnp.stack([e[h] * p[h % len(p)] for h in range(len(e))]))",
            "grows with the number of hours",
        ),
    ],
    "block_totals": [
        ("def block_totals(x, w): return x[: len(x) // w * w].reshape(-1, w).sum(1)", "dropped the short"),
        (
            "def block_totals(x, w): return x[jnp.arange(0, len(x), w)[:, None] + jnp.arange(w)].sum(1)",
            "more than once",
        ),
        (
            "def block_totals(x, w): return jax.lax.map(lambda i: jax.lax.dynamic_slice_in_dim(x, i, w).sum(), jnp.arange(0, len(x), w))",
            "moved back",
        ),
        (
            "def block_totals(x, w): return jnp.pad(x, (0, w - len(x) % w)).reshape(-1, w).sum(1)",
            "no block is empty",
        ),
        (
            "def block_totals(x, w): return jnp.stack([x[i : i + w].sum() for i in range(0, len(x), w)])",
            "grows with the number of blocks",
        ),
    ],
    "gappy_misfit": [
        ("def gappy_misfit(x, r): return jnp.mean((x - r) ** 2, where=~jnp.isnan(r))", "too late"),
        ("def gappy_misfit(x, r): return jnp.mean((x - jnp.nan_to_num(r)) ** 2)", "a reading of 0. Leave"),
        (
            "def gappy_misfit(x, r): return jnp.mean(jnp.where(jnp.isnan(r), 0, x - r) ** 2)",
            "number of hours",
        ),
        (
            "def gappy_misfit(x, r): return jnp.mean((x - jnp.nan_to_num(r)) ** 2, where=r > 0)",
            "an empty tower",
        ),
    ],
    "checked_levels": [
        (checked(wrap=""), "only inside `checkify.checkify`"),
        (checked(good="~((level < 0) | (level > brim))"), "comparison with NaN"),
        (checked(good="(level > 0) & (level < brim)"), "is allowed"),
        (checked(good="level >= 0"), "above `brim`"),
        (checked().replace("in hour {", "in hour: {"), "just that wording"),
        (checked(hour="hour + 1"), "count the hours from 0"),
        (checked(good="(before >= 0) & (before <= brim)"), "after the hour's flow"),
        ("def checked_levels(start, flows, brim): return None, start + jnp.cumsum(flows)", "the pair"),
    ],
    "district_bills": [
        (
            "def district_bills(x, d, p): return jnp.zeros(len(p)).at[d - 1].add(x / 1000) * p",
            "pays in full",
        ),
        (
            "def district_bills(x, d, p): return (jnp.zeros(len(p)).at[d].add(x / 1000) * p).at[0].divide(2)",
            "position d − 1",
        ),
        (
            "def district_bills(x, d, p): return (jnp.zeros_like(p).at[d - 1].add(x) * p / 1000).at[0].divide(2)",
            "before you multiply",
        ),
        (
            "def district_bills(x, d, p): return (jnp.zeros_like(p).at[d - 1].add(x) / 1000 * p).at[0].divide(2)",
            "before you add up",
        ),
        (
            "def district_bills(x, d, p): return (jnp.zeros(len(p)).at[d - 1].add(x // 1000) * p).at[0].divide(2)",
            "odd litres",
        ),
    ],
    "gauge_error": [
        (
            "def gauge_error(v, d): return jnp.sqrt(jnp.mean((jnp.polyval(jnp.polyfit(v, d, 1), v) - d[:, None]) ** 2))",
            "broadcast to (n, n)",
        ),
        (
            "def gauge_error(v, d): return jnp.linalg.norm(jnp.polyval(jnp.polyfit(v, d, 1), v) - d)",
            "Take their mean",
        ),
    ],
    "cascade": [
        (CASCADE.format(received="jnp.roll(passed, 1)"), "uphill"),
        (CASCADE.format(received="jnp.roll(excess, 1).at[0].set(0)"), "from nowhere"),
        (CASCADE.format(received="jnp.roll(passed, -1).at[-1].set(0)"), "by hand"),
    ],
}

RIGHT = {
    "lowest_point": [LOWEST.format(comparison="<", carry=f"{LEVEL}, {HOUR}", dtype="float")],
    "running_cost": [
        """
        def running_cost(energy, prices):
            def pay(carry, used):
                hour, total = carry
                jax.debug.callback(lambda hour: None, hour)
                total = total + used * prices[hour % len(prices)]
                return (hour + 1, total), total

            return jax.lax.scan(pay, (0, 0.0), energy)[1]
        """
    ],
    "block_totals": [
        "def block_totals(x, w): return jnp.pad(x, (0, -len(x) % w)).reshape(-1, w).sum(1)",
        "def block_totals(x, w): return x.at[jnp.arange(0, len(x), w)[:, None] + jnp.arange(w)].get(mode='fill', fill_value=0).sum(1)",
    ],
    "gappy_misfit": [
        "def gappy_misfit(x, r): return jnp.sum((x - jnp.where(jnp.isnan(r), x, r)) ** 2) / jnp.isfinite(r).sum()"
    ],
    "checked_levels": [checked(), checked(good="(jnp.clip(level, 0, brim) == level)")],
    "cascade": [CASCADE.format(received="jnp.pad(passed[:-1], (1, 0))")],
}
