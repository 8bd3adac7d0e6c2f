R = "from jax import random as r\n"


def late(body):
    return R + f"def late_arrivals(key, s, m): return {body}"


def dice(body):
    return R + f"def two_dice(key, n):\n    a, b = r.split(key)\n    return {body}"


def grid(cell_key):
    return R + (
        "def simulate_grid(f, key, means, slacks):\n"
        "    a, b = len(means), len(slacks)\n"
        f"    cell = lambda i, j: f({cell_key}, means[i], slacks[j])\n"
        "    return jax.vmap(lambda i: jax.vmap(lambda j: cell(i, j))(jnp.arange(b)))(jnp.arange(a))"
    )


def path(step, inputs="(shares, r.split(key, len(shares)))"):
    return R + (
        "def lateness_path(key, shares):\n"
        "    def step(late, inputs):\n"
        "        share, k = inputs\n"
        f"        return {step}\n"
        f"    return jax.lax.scan(step, 0.0, {inputs})[1]"
    )


def chain(advance):
    return R + (
        "def lateness_path(key, shares):\n"
        "    def step(carry, share):\n"
        f"        kept, spent = {advance}\n"
        "        late = share * carry[1] + r.normal(spent)\n"
        "        return (kept, late), late\n"
        "    return jax.lax.scan(step, (key, 0.0), shares)[1]"
    )


def services(service_key, scale=5):
    return R + (
        "def service_delays(key, trains, days):\n"
        f"    return jax.vmap(lambda t, d: {scale} * r.exponential({service_key}))(trains, days)"
    )


def dropout(leaf):
    return R + (
        "def tree_dropout(key, tree, rate):\n"
        "    leaves, structure = jax.tree.flatten(tree)\n"
        f"    return jax.tree.unflatten(structure, [{leaf} for i, x in enumerate(leaves)])"
    )


def commute(walk, wait, ride, seat):
    return R + (
        "def draw_commute(key):\n"
        "    k = r.split(key, 4)\n"
        f"    return 12 + 2 * r.normal({walk}), 10 * r.uniform({wait}), 20 + 5 * r.exponential({ride}), r.bernoulli({seat}, 0.3)"
    )


def plans(cell_key="r.fold_in(key, i)", result="d.mean(0), d.std(0, ddof=1) / n**0.5"):
    return R + (
        "def compare_plans(f, key, plans, n):\n"
        f"    cell = lambda i, j: f({cell_key}, plans[j])\n"
        "    y = jax.vmap(lambda i: jax.vmap(lambda j: cell(i, j))(jnp.arange(len(plans))))(jnp.arange(n))\n"
        "    d = y - y[:, :1]\n"
        f"    return {result}"
    )


WRONG = {
    "late_arrivals": [
        (late("s + m * np.random.exponential(size=s.shape)"), "two different results for the same key"),
        (late("s + m * r.exponential(key)"), "With no `shape`"),
        (late("s + r.exponential(key, s.shape) / m"), "not a rate"),
        (late("s + r.exponential(key, s.shape)"), "have mean 1"),
        (late("s + 5 * r.exponential(key, s.shape)"), "expected 0.5 and 0.5"),
        (late("m * r.exponential(key, s.shape)"), "delays alone"),
        (late("s + 2 * m * r.uniform(key, s.shape)"), "plus an exponential delay"),
        (late("s + r.exponential(key, m, s.shape)"), "takes no scale"),
    ],
    "two_dice": [
        (dice("r.randint(key, (n,), 1, 7), r.randint(key, (n,), 1, 7)"), "a reused key"),
        (dice("r.randint(a, (n,), 1, 7), 7 - r.randint(a, (n,), 1, 7)"), "the other's rolls"),
        (dice("r.randint(a, (n,), 1, 7), r.randint(a, (n,), 1, 7)[::-1]"), "the other's rolls"),
        (dice("r.randint(key, (2, n), 1, 6)"), "off by one"),
        (dice("r.randint(a, (n,), 1, 7), r.randint(b, (n,), 0, 6)"), "was 0, expected from 1 to 6"),
        (dice("np.random.randint(1, 7, (2, n))"), "NumPy's generator or Python's"),
        (dice("r.randint(r.fold_in(key, np.random.randint(10**9)), (2, n), 1, 7)"), "outside the key"),
        (dice("np.random.default_rng(0).integers(1, 7, (2, n))"), "NumPy's generator with a fixed seed"),
        (
            dice("np.random.default_rng(np.asarray(r.key_data(key))).integers(1, 7, (2, n))"),
            "NumPy cannot use a key",
        ),
        (dice("r.randint(r.key(0), (2, n), 1, 7)"), "a key of its own from a fixed seed"),
        (
            dice("r.randint(a, (n,), 1, 7), r.randint(r.key(1), (n,), 1, 7)"),
            "This part of the result ignores the key",
        ),
        (dice("r.randint(key, (n, 2), 1, 7)"), "returned shape (4, 2), expected (2, 4)"),
        (dice("r.randint(key, (2, 4), 1, 7)"), "expected (2, 1)"),
        (dice("jnp.floor(r.uniform(key, (2, n), minval=1, maxval=7))"), "expected integers"),
        (dice("jnp.round(r.uniform(key, (2, n), minval=1, maxval=6)).astype(int)"), "equally often"),
        (dice("jnp.tile(r.randint(key, (2, 1), 1, 7), n)"), "Each roll needs a draw of its own"),
        (dice("r.randint(key, (n,), 1, 7), r.randint(key + 1, (n,), 1, 7)"), "no arithmetic"),
        (dice("None"), "`return` missing"),
    ],
    "simulate_grid": [
        (grid("r.fold_in(key, i)"), "entry [0, 0] and entry [0, 1]"),
        (grid("r.split(key, b)[j]"), "entry [0, 0] and entry [1, 0]"),
        (grid("r.fold_in(key, i + j)"), "entry [0, 1] and entry [1, 0]"),
        (grid("r.fold_in(key, i * a + j)"), "entry [0, 2] and entry [1, 0]"),
        (grid("r.fold_in(key, i + j * b)"), "entry [0, 1] and entry [2, 0]"),
        (grid("r.fold_in(r.fold_in(key, means[i]), slacks[j])"), "a reused key"),
        (
            R
            + "def simulate_grid(f, key, m, s): return jax.lax.map(lambda km: jax.vmap(f, (0, None, 0))(r.split(km[0], len(s)), km[1], s), (r.split(key, len(m)), m))",
            "steps through the means",
        ),
    ],
    "lateness_path": [
        (path("(share * late + r.normal(key),) * 2"), "equal for all"),
        (path("share * late + r.normal(k), late"), "starting from a lateness of 0"),
        (path("(late + r.normal(k),) * 2"), "z[2]"),
        (path("(share * late + r.uniform(k),) * 2"), "standard normal"),
        (path("(share * late + r.normal(r.fold_in(key, (1000 * share).astype(int))),) * 2"), "z[0] and z[4]"),
        (chain("(r.split(carry[0])[1],) * 2"), "draws from a key and then splits"),
        (
            R + "def lateness_path(key, shares):\n"
            "    z, late = r.normal(key, shares.shape), [0.0]\n"
            "    for t in range(len(shares)): late.append(shares[t] * late[-1] + z[t])\n"
            "    return jnp.stack(late[1:])",
            "grows with the number of stops",
        ),
    ],
    "service_delays": [
        (R + "def service_delays(key, t, d): return 5 * r.exponential(key, t.shape)", "at position 3 of 4"),
        (services("r.fold_in(r.fold_in(r.fold_in(key, len(days)), t), d)"), "at position 0 of 26"),
        (services("r.fold_in(key, t)"), "train 7 on day 1 and train 7 on day 2"),
        (services("r.fold_in(key, t + d)"), "train 7 on day 2 and train 2 on day 7"),
        (services("r.fold_in(key, 1000 * t + d)"), "days     = [0, 1000]"),
        (services("r.fold_in(key, (10**9 + 1) * t + d)"), "too few to pack"),
        (services("r.fold_in(key, (t + d) * (t + d + 1) // 2 + d)"), "too few to pack"),
        (services("r.fold_in(r.fold_in(key, t), d)", scale=1), "have mean 1"),
        (R + "def service_delays(key, t, d): return 5 * r.exponential(key, (999, 365))[t, d]", "No table"),
        (
            R + "def service_delays(key, t, d): return 5 * r.exponential(r.fold_in(key, t))",
            "takes one number",
        ),
    ],
    "tree_dropout": [
        (dropout("x * r.bernoulli(key, 1 - rate, x.shape) / (1 - rate)"), "these two leaves"),
        (
            dropout("x * r.bernoulli(r.fold_in(key, x.size), 1 - rate, x.shape) / (1 - rate)"),
            "these two leaves",
        ),
        (dropout("x * r.bernoulli(r.fold_in(key, i), 1 - rate) / (1 - rate)"), "the leaf's shape"),
        (
            dropout("x * r.bernoulli(r.fold_in(key, i), 1 - rate, x.shape[-1:]) / (1 - rate)"),
            "[0, 0]` and `result['c']['a'][1, 0]`",
        ),
        (dropout("x * r.bernoulli(r.fold_in(key, i), rate, x.shape) / (1 - rate)"), "chance of dropping"),
        (
            dropout("x * r.bernoulli(r.fold_in(key, i), 1 - rate, x.shape)"),
            "returned 3 as `result['a'][0]`, expected 0 or 4",
        ),
    ],
    "draw_commute": [
        (commute("r.fold_in(key, 1)", "k[1]", "k[2]", "k[3]"), "`walk` and `wait`"),
        (commute("k[0]", "k[1]", "k[2]", "k[2]"), "while `seated` was True"),
        (commute("key", "k[1]", "k[2]", "k[3]"), "splits a key and then draws from"),
        (commute("r.fold_in(key, 7)", "k[1]", "k[2]", "k[3]"), "splits a key and then folds"),
        (commute("k[0]", "k[1]", "k[2]", "r.key(0)"), "ignores the key"),
    ],
    "compare_plans": [
        (plans("r.fold_in(r.fold_in(key, i), j)"), "each plan has keys of its own"),
        (plans("key"), "as noisy as a single trial"),
        (plans(result="-d.mean(0), d.std(0, ddof=1) / n**0.5"), "sign is reversed"),
        (plans(result="d.mean(0), d.std(0) / n**0.5"), "unless you pass `ddof=1`"),
        (plans(result="d.mean(0), d.std(0, ddof=1)"), "Divide by √n"),
        (
            plans(result="d.mean(0), jnp.sqrt((y.var(0, ddof=1) + y[:, 0].var(ddof=1)) / n)"),
            "Subtract within each trial first",
        ),
        (plans(result="d.mean(0), d.std(0, ddof=1) / n"), "`errors[1]`"),
        (
            R + "def compare_plans(f, key, plans, n):\n"
            "    gap = lambda k, plan: f(k, plan) - f(k, plans[0])\n"
            "    d = jax.vmap(jax.vmap(gap), (0, None))(r.split(key, (n, len(plans))), plans)\n"
            "    return d.mean(0), d.std(0, ddof=1) / n**0.5",
            "every plan on the same keys",
        ),
    ],
}

RIGHT = {
    "late_arrivals": [
        late("s - m * jnp.log(r.uniform(key, s.shape))"),
        late("s + m * jax.vmap(r.exponential)(r.split(key, len(s)))"),
        late("s + m * (r.normal(key, (2, len(s))) ** 2).mean(0)"),
    ],
    "two_dice": [
        dice("[r.choice(k, jnp.arange(1, 7), (n,)) for k in (a, b)]"),
        dice("jnp.ceil(6 * r.uniform(key, (2, n))).astype(jnp.uint8)"),
        dice("1 + r.categorical(key, jnp.zeros(6), shape=(2, n))"),
        dice("tuple(1 + x for x in jnp.divmod(r.randint(key, (n,), 0, 36), 6))"),
        dice("jax.vmap(lambda k: r.permutation(k, 6)[0] + 1)(r.split(key, 2 * n)).reshape(2, n)"),
        dice("jax.lax.map(lambda k: r.randint(k, (2,), 1, 7), r.split(key, n)).T"),
        dice("r.randint(r.key_data(key), (2, n), 1, 7)"),
        R + "two_dice = jax.jit(lambda key, n: r.randint(key, (2, n), 1, 7), static_argnums=1)",
    ],
    "simulate_grid": [grid("r.fold_in(key, i * b + j)"), grid("r.fold_in(r.fold_in(key, j), i)")],
    "lateness_path": [
        path("(share * late + r.normal(k),) * 2"),
        path("(share * late - r.normal(r.fold_in(key, k)),) * 2", "(shares, jnp.arange(len(shares)))"),
        path("(share * late + r.normal(keys[k]),) * 2", "(shares, jnp.arange(len(shares)))").replace(
            "    def step", "    keys = r.split(key, len(shares))\n    def step"
        ),
        chain("r.split(carry[0])[::-1]"),
        R + "def lateness_path(key, shares):\n"
        "    join = lambda a, b: (a[0] * b[0], b[0] * a[1] + b[1])\n"
        "    return jax.lax.associative_scan(join, (shares, r.normal(key, shares.shape)))[1]",
    ],
    "service_delays": [services("r.split(r.fold_in(r.split(r.fold_in(key, d))[1], t))[0]")],
    "tree_dropout": [dropout("x * r.bernoulli(r.fold_in(key, i), 1 - rate, x.shape) * (1 / (1 - rate))")],
    "draw_commute": [commute("k[3]", "k[0]", "r.fold_in(k[2], 7)", "r.split(k[1])[1]")],
    "compare_plans": [
        plans(result="[y.mean(0) - y[:, 0].mean(), d.std(0) / (n - 1) ** 0.5]"),
    ],
}
