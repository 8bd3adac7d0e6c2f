def boilers(index, last="lambda t: 0.0", eco="jnp.maximum(20 - t, 0.0)"):
    return f"""
        def boiler_outputs(modes, insides):
            branches = [lambda t: jnp.where(t < 5, 3.0, 0.0), lambda t: {eco}, lambda t: 8.0, {last}]
            return jax.vmap(lambda mode, t: jax.lax.switch({index}, branches, t))(modes, insides)
    """


def burn(update, result="best", start="(0, 0)"):
    return f"""
        def longest_burn(burning):
            def step(i, carry):
                current, best = carry
                grown = jnp.where(burning[i], current + 1, 0)
                return {update}

            current, best = jax.lax.fori_loop(0, len(burning), step, {start})
            return {result}
    """


def average(scan, returned="new, new", new="alpha * x + (1 - alpha) * y"):
    return f"""
        def moving_average(xs, alpha):
            def step(y, x):
                new = {new}
                return {returned}

            return jax.lax.{scan}
    """


def relay(new, start="False", output="new"):
    return f"""
        def relay_states(readings, low, high):
            def step(on, reading):
                new = {new}
                return new, {output}

            return jax.lax.scan(step, {start}, readings)[1]
    """


def search(going, raised, start, result):
    return f"""
        def smallest_boiler(is_enough, most):
            def halve(bounds):
                low, high = bounds
                middle = (low + high) // 2
                enough = is_enough(middle)
                return jnp.where(enough, low, {raised}), jnp.where(enough, middle, high)

            low, high = jax.lax.while_loop(lambda b: {going}, halve, ({start}, most))
            return {result}
    """


def cool(new):
    return f"""
        def cool_for(start, outsides, count, rate):
            def step(i, inside):
                return {new}

            return jax.lax.fori_loop(0, len(outsides), step, start)
    """


LATCH = "(reading < low) | (on & (reading <= high))"
KNOWN = "jnp.where(mode < 0, 3, mode)"

WRONG = {
    "reading_or_estimate": [
        ("def reading_or_estimate(r, e, h): return jnp.where(jnp.isnan(r), e(h), r)", "ran `estimate`"),
        (
            "def reading_or_estimate(r, e, h): return jax.lax.cond(jnp.isnan(r), lambda x: x, lambda x: r, e(h))",
            "ran `estimate`",
        ),
        (
            "def reading_or_estimate(r, e, h): return jax.lax.cond(r == jnp.nan, lambda: e(h), lambda: r)",
            "Test with `jnp.isnan`",
        ),
        (
            "def reading_or_estimate(r, e, h): return jax.lax.cond(r > 0, lambda: r, lambda: e(h))",
            "Any reading but NaN",
        ),
        (
            "def reading_or_estimate(r, e, h): return jax.lax.cond(jnp.isfinite(r), lambda: r, lambda: e(h))",
            "expected -inf",
        ),
        ("def reading_or_estimate(r, e, h): return jax.lax.cond(jnp.isnan(r), e(h), r)", "are functions"),
        (
            "def reading_or_estimate(r, e, h): return jax.lax.cond(jnp.isnan(r), e, lambda: r, h)",
            "are functions",
        ),
    ],
    "boiler_outputs": [
        (boilers("mode", last=""), "nearest real one"),
        (boilers("mode"), "negative mode"),
        (boilers(KNOWN, last="lambda t: 0"), "0.0 or 8.0"),
        (boilers(KNOWN, eco="20 - t"), "returned -3, expected 0"),
        (boilers(KNOWN, eco="jnp.clip(20 - t, 0, 20)"), "at [3] it returned 20, expected 23"),
        ("def boiler_outputs(m, t): return jax.lax.switch(m, [jnp.sin, jnp.cos], t)", "make one decision"),
    ],
    "longest_burn": [
        ("def longest_burn(burning): return burning.sum()", "all the True entries"),
        (burn("grown, jnp.maximum(best, current)"), "A run is a stretch"),
        (burn("grown, jnp.where(burning[i], best, jnp.maximum(best, current))"), "last run was missed"),
        (burn("grown, jnp.maximum(best, grown)", start="(0, 1)"), "returned 1, expected 0"),
        (burn("grown, jnp.maximum(best, grown)", start="(jnp.uint8(0),) * 2"), "8-bit"),
        (burn("grown, max(best, grown)"), "Python's `max` needs True or False"),
        (burn("grown, jnp.maximum(best, grown)", result="current, best"), "only the part"),
    ],
    "moving_average": [
        (average("scan(step, 0.0, xs)[1]"), "starts from 0"),
        (average("scan(step, xs[0], xs[1:])[1]"), "y₀ is missing"),
        (average("scan(step, xs[0], xs)[0]"), "only the last carry"),
        (average("scan(step, xs[0], xs)"), "only the part"),
        (average("scan(step, xs[0], xs)[1]", returned="new, y"), "one step late"),
        (average("scan(step, xs[0], xs)[1]", returned="new"), "returns two things"),
        (average("scan(step, xs[0], xs)[1]", new="alpha * y + (1 - alpha) * x"), "weights are swapped"),
        (average("scan(step, xs[0], xs, unroll=True)[1]"), "grows with the number of readings"),
        (
            """
            def moving_average(xs, alpha):
                ys = [xs[0]]
                for x in xs[1:]:
                    ys.append(alpha * x + (1 - alpha) * ys[-1])
                return jnp.stack(ys)
            """,
            "grows with the number of readings",
        ),
        (
            """
            def moving_average(xs, alpha):
                decay = (1 - alpha) ** jnp.arange(len(xs))
                return decay * jnp.cumsum((alpha * xs).at[0].set(xs[0]) / decay)
            """,
            "With α = 1",
        ),
        (
            """
            def moving_average(xs, alpha):
                decay = (1 - alpha) ** jnp.arange(len(xs))
                return jnp.where(alpha == 1, xs, decay * jnp.cumsum((alpha * xs).at[0].set(xs[0]) / decay))
            """,
            "round to 0",
        ),
        (
            """
            def moving_average(xs, alpha):
                step = lambda y, x: (alpha * x + (1 - alpha) * y,) * 2
                return jnp.squeeze(jax.lax.scan(step, xs[:1], xs)[1])
            """,
            "With one reading",
        ),
    ],
    "relay_states": [
        ("def relay_states(readings, low, high): return readings < low", "no memory"),
        (relay(LATCH, start="True"), "starts on"),
        (relay(LATCH, start="jnp.array([False])"), "a plain `False`"),
        (relay(LATCH).replace("readings)[1]", "readings)[1][1:]"), "need no `[1:]`"),
        (relay(LATCH, output="on"), "before each reading"),
        (relay("(reading < low) | (on & (reading < high))"), "equals `low` or `high`"),
        (relay("jnp.where(reading < low, 1, jnp.where(reading > high, 0, on))"), "the same dtypes"),
        (
            """
            def relay_states(readings, low, high):
                def step(states, reading):
                    return jnp.append(states, (reading < low) | (states[-1] & (reading <= high))), None

                return jax.lax.scan(step, jnp.array([False]), readings)[0][1:]
            """,
            "gets longer in each step",
        ),
    ],
    "smallest_boiler": [
        (search("b[0] < b[1]", "middle", 0, "low"), "keeps trying the same size"),
        (search("b[0] <= b[1]", "middle + 1", 0, "low"), "keeps trying the same size"),
        (search("b[0] + 1 < b[1]", "middle", 0, "low"), "one too few"),
        (search("b[0] + 1 < b[1]", "middle", 0, "high"), "can be 0"),
        (search("b[0] < b[1]", "middle + 1", 0, "low").replace("//", "/"), "`//` rounds it down"),
        (
            search("b[0] < b[1]", "middle + 1", 0, "low").replace(
                "while_loop(lambda b: b[0] < b[1], halve,", "fori_loop(0, 51, lambda _, b: halve(b),"
            ),
            "a fixed count, lower it",
        ),
        (
            "def smallest_boiler(ok, most): return jax.lax.while_loop(lambda n: ~ok(n), lambda n: n + 1, jnp.array(0))",
            "rule out half",
        ),
        (
            "def smallest_boiler(ok, most): return jax.vmap(ok)(jnp.arange(1_000_001)).argmax()",
            "every size at once",
        ),
        (
            """
            def smallest_boiler(is_enough, most):
                low, high = 0, most
                while low < high:
                    middle = (low + high) // 2
                    low, high = (low, middle) if is_enough(middle) else (middle + 1, high)
                return low
            """,
            "must become `jax.lax.while_loop`",
        ),
    ],
    "cool_for": [
        (
            cool("jnp.where(i < count, inside + rate * (outsides[i] - inside), inside)"),
            "still reaches the gradient",
        ),
        (cool("inside + rate * jnp.where(i <= count, outsides[i] - inside, 0)"), "more steps than `count`"),
        (
            "def cool_for(s, o, n, r): return jax.lax.scan(lambda t, x: (t + r * (x - t), None), s, o[:n])[0]",
            "cannot decide the length",
        ),
        (
            "def cool_for(s, o, n, r): return jax.lax.while_loop(lambda c: c[0] < n, lambda c: (c[0] + 1, c[1] + r * (o[c[0]] - c[1])), (0, s))[1]",
            "make the extra ones do nothing",
        ),
    ],
}

RIGHT = {
    "reading_or_estimate": [
        "def reading_or_estimate(r, e, h): return jax.lax.switch((r != r).astype(int), [lambda: r, lambda: e(h)])",
        "def reading_or_estimate(r, e, h): return jax.lax.while_loop(jnp.isnan, lambda _: e(h), r)",
    ],
    "boiler_outputs": [
        boilers(KNOWN),
        "def boiler_outputs(m, t): return 3 * ((m == 0) & (t < 5)) + (m == 1) * jax.nn.relu(20 - t) + 8 * (m == 2)",
    ],
    "longest_burn": [
        "def longest_burn(b): return jax.lax.scan(lambda n, on: ((n + 1) * on,) * 2, 0.0, b)[1].max()",
        """
        def longest_burn(burning):
            join = lambda a, b: (a[0] & b[0], jnp.where(b[0], a[1] + b[1], b[1]))
            return jax.lax.associative_scan(join, (burning, burning.astype(int)))[1].max()
        """,
    ],
    "moving_average": [
        average("scan(step, xs[0], xs, unroll=8)[1]"),
        average("concatenate([xs[:1], jax.lax.scan(step, xs[0], xs[1:])[1]], 0)"),
        """
        def moving_average(xs, alpha):
            step = lambda t, ys: ys.at[t].set(alpha * xs[t] + (1 - alpha) * ys[t - 1])
            return jax.lax.fori_loop(1, len(xs), step, xs)
        """,
        """
        def moving_average(xs, alpha):
            maps = jax.vmap(lambda x: jnp.array([[1 - alpha, 0], [alpha * x, 1]]))(xs)
            return jnp.array([xs[0], 1]) @ jax.lax.associative_scan(jnp.matmul, maps)[:, :, 0].T
        """,
        """
        def moving_average(xs, alpha):
            ys, shift = (alpha * xs).at[0].set(xs[0]), 1
            while shift < len(xs):
                ys, shift = ys.at[shift:].add((1 - alpha) ** shift * ys[:-shift]), 2 * shift
            return ys
        """,
    ],
    "relay_states": [
        relay("jax.lax.cond(on, lambda: reading <= high, lambda: reading < low)"),
        relay("jnp.where(reading < low, 1, jnp.where(reading > high, 0, on))", start="0"),
    ],
    "smallest_boiler": [
        search("b[0] + 1 < b[1]", "middle", -1, "high"),
        """
        def smallest_boiler(is_enough, most):
            low, high = 0, most
            for _ in range(21):
                middle = (low + high) // 2
                low, high = jnp.where(is_enough(middle), low, middle + 1), jnp.where(is_enough(middle), middle, high)
            return high
        """,
    ],
    "cool_for": [
        """
        def cool_for(start, outsides, count, rate):
            known = jnp.where(jnp.arange(len(outsides)) < count, outsides, 0)
            history = jax.lax.scan(lambda t, x: (t + rate * (x - t),) * 2, start, known)[1]
            return jnp.append(start, history)[count]
        """,
        """
        from jaxbook.chapters.control_flow import bounded_while_loop


        def cool_for(start, outsides, count, rate):
            step = lambda c: (c[0] + 1, c[1] + rate * (outsides[c[0]] - c[1]))
            return bounded_while_loop(lambda c: c[0] < count, step, (0, start), len(outsides))[1]
        """,
    ],
}
