from jaxbook.chapters.custom_derivatives import checkpointed_scan


def long_run(step, start, xs):
    one = lambda state, x: (step(state, x), None)
    k = round(len(xs) ** (1 / 3))
    return checkpointed_scan(
        lambda state, part: checkpointed_scan(one, state, part), start, xs.reshape(k, -1), chunk_size=1
    )[0]
