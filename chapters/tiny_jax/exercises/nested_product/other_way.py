"""Read a triple as value + tangent × ε, with an ε for each level and ε² = 0. Multiply out."""

def as_terms(number, levels=frozenset()):
    if not isinstance(number, tuple):
        return [(levels, number)]
    level, value, tangent = number
    return as_terms(value, levels) + as_terms(tangent, levels | {level})


def from_terms(terms):
    top = max((level for levels, _ in terms for level in levels), default=None)
    if top is None:
        return sum(x for _, x in terms)
    value = [(levels, x) for levels, x in terms if top not in levels]
    tangent = [(levels - {top}, x) for levels, x in terms if top in levels]
    return top, from_terms(value), from_terms(tangent)


def nested_product(a, b):
    terms = [(i | j, x * y) for i, x in as_terms(a) for j, y in as_terms(b) if not i & j]
    return from_terms(terms)
