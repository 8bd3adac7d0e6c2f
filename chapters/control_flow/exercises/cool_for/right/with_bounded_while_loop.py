from jaxbook.chapters.control_flow import bounded_while_loop


def cool_for(start, outsides, count, rate):
    step = lambda c: (c[0] + 1, c[1] + rate * (outsides[c[0]] - c[1]))
    return bounded_while_loop(lambda c: c[0] < count, step, (0, start), len(outsides))[1]
