"""Small changes to an answer's source, each a slip or a shortcut that a learner might make."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass

_COMPARISONS = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}
_NEAR_NAMES = {
    "add": ["set"],
    "set": ["add"],
    "ceil": ["floor", "round"],
    "floor": ["round", "trunc"],
    "round": ["floor"],
    "sum": ["nansum"],
    "mean": ["nanmean", "median"],
    "max": ["nanmax"],
    "min": ["nanmin"],
    "nansum": ["sum"],
    "nanmean": ["mean"],
    "nanmax": ["max"],
    "median": ["mean"],
    "isfinite": ["isnan"],
    "convolve": ["correlate"],
    "correlate": ["convolve"],
    "all": ["any"],
    "any": ["all"],
    "psum": ["pmean"],
    "pmean": ["psum"],
    "moveaxis": ["swapaxes"],
    "size": ["shape[0]"],
    "zeros_like": ["ones_like"],
}
_GUARDS = {"maximum", "minimum", "clip", "abs", "stop_gradient", "nan_to_num", "max", "min", "checkpoint"}
_SINGULAR_AT_ZERO = {"sqrt", "log", "log2", "rsqrt"}
_SYMMETRIC = {"maximum", "minimum", "add", "multiply", "logaddexp", "hypot", "vdot", "min", "max"}
_SOLVERS = {"cg", "bicgstab", "gmres"}
# That an argument is positive, sorted, whole, neither huge nor tiny, or small enough for float32.
_HABITS = {
    "f": [
        "abs({0})",
        "jnp.sort({0}, axis=0)",
        "jnp.round({0})",
        "jnp.clip({0}, -1000, 1000)",
        "jnp.where(abs({0}) < 1e-5, 0, {0})",
    ],
    "i": ["jnp.sort({0}, axis=0)", "({0} * 1.0).astype({0}.dtype)"],
}


@dataclass(frozen=True)
class Mutant:
    """An answer in which the code `before` has become `after`."""

    code: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"`{self.before}` → `{self.after}`"


def mutants(code: str, name: str = "", kinds: str = "") -> list[Mutant]:
    """Each change that can be made in one place of this code.

    The function `name` also gets assumptions about its arguments, whose dtypes have these `kinds`.
    """
    module = ast.parse(code)
    found: dict[str, Mutant] = {}
    for index, node in enumerate(ast.walk(module)):
        for text in _replacements(node, name, kinds):
            changed = copy.deepcopy(module)
            target = list(ast.walk(changed))[index]
            new = ast.parse(text, mode="eval").body if isinstance(node, ast.expr) else ast.parse(text).body[0]
            source = ast.unparse(_Replace(target, new).visit(changed))
            is_small = isinstance(node, ast.Constant | ast.Attribute | ast.stmt)
            before, after = (module, changed) if is_small else (node, new)
            found.setdefault(source, Mutant(source, *_difference(ast.unparse(before), ast.unparse(after))))
    found.pop(ast.unparse(module), None)
    return list(found.values())


class _Replace(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self.old, self.new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self.new if node is self.old else self.generic_visit(node)


def _difference(before: str, after: str) -> tuple[str, str]:
    """Each text's first line that the other lacks."""
    old, new = before.splitlines(), after.splitlines()
    gone, come = ([line.strip() for line in a if line not in b] for a, b in ((old, new), (new, old)))
    return (gone or ["nothing"])[0], (come or ["nothing"])[0]


def _code(node: ast.AST) -> str:
    return f"({ast.unparse(node)})"


def _replacements(node: ast.AST, name: str, kinds: str) -> Iterator[str]:
    match node:
        case ast.Compare(left, [operator], [right]):
            yield from _comparisons(_code(left), operator, _code(right))
        case ast.BinOp(left, operator, right):
            yield from _arithmetic(left, operator, right)
        case ast.BoolOp(_, values):
            yield from map(_code, values)
        case ast.IfExp(_, yes, no):
            yield from (_code(yes), _code(no))
        case ast.Constant(bool(value)):
            yield str(not value)
        case ast.Constant(int(value)):
            yield from map(str, [value + 1, value - 1, *[value // 2] * (value > 3), *[1] * (value == -1)])
        case ast.Constant(float(value)):
            yield from map(repr, [value * 1.01, value * 100] if value else [1e-6, 1.0])
        case ast.Call():
            yield from _calls(node)
        case ast.Attribute(_, "inf"):
            yield from ("0.0", "1e4", "1e9")
        case ast.Attribute(owner, "T" | "real"):
            yield _code(owner)
        case ast.Attribute(owner, attribute, ast.Load()):
            yield from (f"{_code(owner)}.{near}" for near in _NEAR_NAMES.get(attribute, []))
        case ast.If() | ast.AugAssign() | ast.Assert() | ast.Expr(ast.Call()):
            yield "pass"
        case ast.Assign([ast.Name(target)], value) if target in _names(value):
            yield "pass"
        case ast.FunctionDef() if node.name == name:
            yield from _assumptions(node, kinds)


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _counts(code: str) -> bool:
    """Whether this looks like a whole number, to which nobody would add an epsilon."""
    return any(sign in code for sign in ("len(", "arange(", ".size", ".shape", ".ndim"))


def _comparisons(left: str, operator: ast.cmpop, right: str) -> Iterator[str]:
    if other := _COMPARISONS.get(type(operator)):
        yield f"{left} {other} {right}"
        if not _counts(left + right):
            yield f"{left} {other[0]} {right} {'+' if other[0] == '>' else '-'} 1e-6"
    elif isinstance(operator, ast.Eq):
        yield from (f"abs({left} - {right}) < 1e-6", f"{left} <= {right}", f"{left} >= {right}")
    elif isinstance(operator, ast.NotEq):
        yield from (f"abs({left} - {right}) > 1e-6", f"{left} > {right}")


def _arithmetic(left: ast.expr, operator: ast.operator, right: ast.expr) -> Iterator[str]:
    a, b = _code(left), _code(right)
    match operator, left, right:
        case ast.Div(), _, _ if not isinstance(right, ast.Constant) and not _counts(b):
            yield f"{a} / ({b} + 1e-6)"
            yield from (f"{a} / jnp.maximum({b}, {floor})" for floor in (1, 1e-6))
        case ast.FloorDiv(), _, _:
            yield f"-(-{a} // {b})"
        case ast.Pow(), ast.BinOp(x, ast.Sub(), y), ast.Constant(2):  # This cancels, far from 0.
            yield f"{_code(x)} ** 2 - 2 * {_code(x)} * {_code(y)} + {_code(y)} ** 2"
        case ((ast.BitAnd() | ast.BitOr() | ast.Add() | ast.Mult()), _, _):
            yield from (a, b)
        case ((ast.Sub() | ast.Mod()), _, _):
            yield a


def _calls(call: ast.Call) -> Iterator[str]:
    function, args = ast.unparse(call.func), list(map(ast.unparse, call.args))
    keywords = {each.arg: ast.unparse(each) for each in call.keywords}
    owner, _, name = function.rpartition(".")
    is_method = bool(owner) and not re.fullmatch(r"(jnp|jax|np|lax|optax|sparse)(\.\w+)*", owner)

    def again(args: list[str] = args, without: str | None = "", more: str = "") -> str:
        kept = [text for key, text in keywords.items() if key != without]
        return f"{function}({', '.join(filter(None, [*args, *kept, more]))})"

    yield from (again(without=key) for key in keywords)
    if "axis" in keywords:
        others = {"axis=0": (1,), "axis=1": (0,), "axis=-1": (0, 1)}.get(keywords["axis"], (0, -1))
        yield from (again(without="axis", more=f"axis={axis}") for axis in others)
    if any(isinstance(each, ast.Starred) for each in call.args):
        return
    operands = [f"({each})" for each in [*[owner] * is_method, *args]]
    if name == "where" and len(args) == 3:
        test, yes, no = operands[-3:]
        yield from (yes, no, f"{test} * {yes}" + f" + (1 - {test}) * {no}" * (no not in ("(0)", "(0.0)")))
    elif name in _GUARDS and len(operands) == 1 and name not in ("max", "min"):
        yield operands[0]
    elif name in _GUARDS and len(args) > 1 or name == "clip":
        yield from operands[:2] if name != "clip" else operands[:1]
        if name == "clip" and len(operands) == 3:
            array, low, high = operands
            yield from (f"jnp.maximum({array}, {low})", f"jnp.minimum({array}, {high})")
    elif name in ("astype", "sort", "flip", "sum_duplicates") and operands:
        yield operands[0]
    elif name in _SINGULAR_AT_ZERO and len(args) == 1:
        yield from (again([f"({args[0]}) + 1e-6"]), again([f"jnp.maximum({args[0]}, 1e-12)"]))
    elif name in ("log1p", "expm1") and len(args) == 1:
        yield f"jnp.log(1 + {operands[0]})" if name == "log1p" else f"jnp.exp({operands[0]}) - 1"
    elif name in ("var", "std") and operands:
        axis = ", ".join([*operands[1:], *keywords.values()])
        variance = f"jnp.mean({operands[0]} ** 2, {axis}) - jnp.mean({operands[0]}, {axis}) ** 2"
        yield variance if name == "var" else f"jnp.sqrt({variance})"
    elif name in ("argmax", "argmin") and len(operands) == 1 and not keywords:  # The last of a tie.
        yield f"{operands[0]}.size - 1 - jnp.{name}({operands[0]}.ravel()[::-1])"
    elif name in _SOLVERS:
        yield from (again(without="maxiter", more=f"maxiter={most}") for most in (50, 200))
        yield from (again(without="tol", more="tol=1e-2"), again(without="atol", more="atol=1e-6"))
    elif name == "while_loop" and len(args) == 3:  # A limit on the steps, "to be safe".
        test, step, start = operands[-3:]
        for most in (20, 200):
            yield (
                f"{function}(lambda s: (s[0] < {most}) & {test}(s[1]), "
                f"lambda s: (s[0] + 1, {step}(s[1])), (0, {start}))[1]"
            )
    elif name == "len" and len(args) == 1:
        yield f"{operands[0]}.shape[-1]"
    if len(args) == 2 and not is_method and name not in _SYMMETRIC:
        yield again(args[::-1])


def _assumptions(function: ast.FunctionDef, kinds: str) -> Iterator[str]:
    """The function as written by someone who assumes something of an argument."""
    for argument, kind in zip(function.args.args, kinds, strict=False):
        for habit in _HABITS.get(kind, []):
            changed = copy.deepcopy(function)
            changed.body.insert(0, ast.parse(f"{argument.arg} = {habit.format(argument.arg)}").body[0])
            yield ast.unparse(changed)
