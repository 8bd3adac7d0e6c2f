import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Values, hard, require

Slopes = dict[str, list[tuple[str, Any]]]
"""A graph with a number or a matrix in place of each function."""


def _graph(slopes: Slopes) -> Arg:
    def pair(arg: str, slope: float) -> str:
        return f"({arg!r}, lambda w: w)" if slope == 1 else f"({arg!r}, lambda w: {slope:.3g} * w)"

    lines = [f"{name!r}: [{', '.join(pair(*use) for use in uses)}]" for name, uses in slopes.items()]
    return Arg(slopes, slopes, "{" + ",\n ".join(lines) + "}")


def _graph_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case(graph=_graph({"x": [], "y": [("x", 2.0)], "z": [("y", 3.0)]}), output="z", weight=1.0)
    yield Case(
        graph=_graph({"x": [], "y": [("x", 2.0), ("x", 3.0)]}),
        output="y",
        weight=10.0,
        think="Here `x` is used twice, so it gets two shares. And the output's weight is not 1.",
    )
    yield Case(
        graph=_graph({"b": [("a", 2.0)], "d": [("b", 5.0), ("c", 7.0)], "a": [], "c": [("b", 3.0)]}),
        output="d",
        weight=1.0,
        think="Here `b` gets one share from `d` and another from `c`, and the share of `a` comes from their "
        "sum. The dict is not in the order of the computation.",
    )
    yield Case(
        graph=_graph({"x": [], "y": [("x", 2.0)], "z": [("y", 3.0)], "unused": [("y", 5.0)]}),
        output="z",
        weight=1.0,
        think="Here the output does not depend on `unused`, so its weight is 0, and it adds nothing to that "
        "of `y`.",
    )
    chain = _graph({"x": [], "y": [("x", 2.0)], "z": [("y", 3.0)], "top": [("z", 5.0)], "lone": []})
    think = "Here other names are computed from the output. They get no share, and it keeps the given weight."
    yield Case(graph=chain, output="y", weight=-1.5, think=think)
    yield Case(graph=chain, output="x", weight=2.0, think=think)
    diamond = _graph(
        {"a": [], "b": [("a", 2.0)], "c": [("b", -3.0), ("a", 4.0)], "d": [("b", 3.0), ("c", 1.0)]}
    )
    think = "Here the shares of `b` are negative and positive, and add up to 0."
    yield (cancelling := Case(graph=diamond, output="d", weight=1.0, think=think))
    yield hard.vary(cancelling, {"weight": 0.0}, "Here the weight is 0, and every name still needs an entry.")
    yield from hard.scales(cancelling, "weight", power=1, factors=(2.0**-50, 2.0**20))
    yield Case(
        graph=_graph({"x": [], "y": [("x", 1.0), ("x", 2.0)], "z": [("x", 1.0), ("y", 1.0)]}),
        output="z",
        weight=np.array([1.0, -2.0]),
        think="Here the weight is an array, and some shares return that very array. Changing it in place, as "
        "`+=` does, changes it for every name that holds it.",
    )
    yield Case(
        graph=_graph({"x": [], "y": [("x", 2.0)], "z": [("y", 3.0)]}),
        output="z",
        weight=np.array([1.0, 0.0, -1.0]),
        think="Here the weight is an array that holds a 0, and whose entries add up to 0.",
    )
    yield Case(graph=_graph({"x": []}), output="x", weight=3.0, think="Here the output is the only name.")
    names = [str(name) for name in rng.permutation(list("abcdefgh"))]
    slopes: Slopes = {names[0]: []}
    for i in range(1, 8):
        slopes[names[i]] = [(names[j], rng.uniform(0.5, 2)) for j in (i - 1, rng.integers(i))]
    yield Case(graph=_graph(dict(sorted(slopes.items()))), output=names[-1], weight=1.0)

    names = [f"v{number}" for number in rng.permutation(100)]
    slopes = {names[0]: []} | {name: [(arg, 1.0)] for arg, name in itertools.pairwise(names)}
    slopes = dict(sorted(slopes.items()))
    text = "100 names in one chain, in no order. Each function is lambda w: w."
    yield Case(graph=Arg(slopes, slopes, text), output=names[-1], weight=2.0)

    # Each name uses both names of the layer before, so the routes double with each layer.
    names = [f"v{number}" for number in rng.permutation(61)]
    ladder: Slopes = {names[0]: [], names[1]: []}
    for i in range(2, 61):
        ladder[names[i]] = [(names[i - i % 2 - back], rng.uniform(0.1, 0.4, (2, 2))) for back in (1, 2)]
    ladder = dict(sorted(ladder.items()))
    text = "61 names in layers, with 2³⁰ routes. Each function multiplies by a 2 × 2 matrix."
    yield Case(graph=Arg(ladder, ladder, text), output=names[-1], weight=np.ones(2))


def _total_weights(graph: Slopes, output: str, weight: Any) -> dict[str, Any]:
    """Each round passes the weights one step further, and no route has more steps than there are names."""
    totals = dict.fromkeys(graph, 0.0 * weight)
    for _ in graph:
        before, totals = totals, dict.fromkeys(graph, 0.0 * weight) | {output: weight}
        for name, uses in graph.items():
            for arg, slope in uses:
                totals[arg] = totals[arg] + np.dot(before[name], slope)
    return totals


def _sweep_counted(answer: Any, slopes: Slopes, output: str, weight: Any) -> Any:
    lookups = itertools.count(1)

    # The count is in the names and not the graph, so that it also stops a search through a copy.
    class Name(str):
        def __hash__(self) -> int:
            require(
                next(lookups) <= 1_000_000,
                f"`total_weights` looked up its {len(slopes)} names over a million times.",
                advice="Does your search follow every route? Keep a set of the names that you have visited.",
            )
            return super().__hash__()

    def once(name: str, arg: str, slope: Any) -> Callable[[Any], Any]:
        calls = itertools.count(1)

        def share(w: Any) -> Any:
            require(
                next(calls) == 1,
                f"`total_weights` called the function from {name!r} to {arg!r} a second time.",
                advice="One call for each route can be exponentially many. Let a name collect all its "
                "shares, and then pass on their sum.",
            )
            return w if np.array_equal(slope, 1) else np.dot(w, slope)

        return share

    graph = {
        name: [(Name(arg), once(name, arg, slope)) for arg, slope in uses] for name, uses in slopes.items()
    }
    result = answer(graph, output, weight if isinstance(weight, float) else np.array(weight, np.float64))
    if not isinstance(result, dict):
        return result
    return {str(name) if isinstance(name, Name) else name: total for name, total in result.items()}


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Sweep backwards through a graph whose order nobody recorded. The dict `graph` maps every name, in no
        particular order, to a list with a pair `(argument, share)` for each name that it was computed from.
        An input has an empty list, there are no cycles, and there are at most 100 names. `share(w)` is a
        linear function: it turns the name's weight w into that argument's share, which has the same shape.
        The name `output` has the given `weight`, a float or a NumPy vector. Any other name's weight is the
        sum of its shares, or zero if it gets none. Return a dict with the weight of every name. For
        y = 2x + 3x, the graph is
        `{"x": [], "y": [("x", lambda w: 2 * w), ("x", lambda w: 3 * w)]}`. If y has the weight 1, x gets 5.
    """,
    hints=[
        "A name can pass on its weight only once. What must have happened by then?",
        "First put the names in an order in which each comes after all its arguments. Then go through "
        "that list backwards, adding up the shares.",
        "Write `visit(name)`: if the name is new, visit each of its arguments, and then append the name to "
        "the list. Start with `visit(output)`.",
    ],
    values=[
        Values(
            _graph_cases,
            _total_weights,
            call=_sweep_counted,
            jit=False,
            rule="It calls each `share` at most once. On 61 names with 2³⁰ routes, it looks up a name in a "
            "dict or a set at most a million times in all.",
            think="Every name needs an entry: the sum of the shares from all the names that use it, or zero.",
        )
    ],
)
