"""A sparse matrix treated as a dense one, or one whose number of stored entries is not fixed."""

import sys
from typing import Any

import jax

from ... import syntax
from ...errors import gradients, source
from ...errors.crash import Crash
from ...report import Finding, finding
from ...sites import Place
from ...syntax import text
from ...values import paths_in
from .. import carry_mismatch

_NSE = "`nse`, the number of stored entries, is the length of a sparse matrix's arrays"


def _is_sparse(value: Any) -> bool:
    module = sys.modules.get("jax.experimental.sparse")  # If it was never imported, nothing is sparse.
    return module is not None and isinstance(value, module.JAXSparse)


def _sparse_in(values: list[tuple[str, Any]]) -> str:
    return next((path for path, value in paths_in(values) if _is_sparse(value)), "")


def missing_nse(crash: Crash) -> Finding | None:
    """An operation that counts the non-zeros, under a transformation."""
    if not crash.says("nse"):
        return None
    message = (
        f"{_NSE}, and this line would find it by looking at the values. Those are traced, and JAX must know "
        "every shape before any values exist."
    )
    example = source.with_keyword(crash.call, "nse", "n") if crash.call else "nse=n"
    fix = (
        f"Pass `nse=` as a Python int that is large enough, `{example}`, or build the matrix outside the "
        "transformed function."
    )
    return finding("sparse-misuse", crash.place, message, fix)


def changing_nse(crash: Crash) -> Finding | None:
    """A sparse carry or branch whose layout changes."""
    if not (crash.says("carry") or crash.says("branches")):
        return None
    start = [(each.name, each.value) for each in crash.on_line]
    if not (crash.says("sparse type") or (crash.says("unnamed leaf") and _sparse_in(start))):
        return None
    mismatch = next(filter(None, (explainer(crash) for explainer in carry_mismatch.KIND.explainers)), None)
    message = (
        f"{_NSE}, and adding two matrices joins their entries, so `nse` grows and the indices lose their "
        "order. A loop's carry, like the results of two branches, must keep one shape and layout."
    )
    fix = (
        "Bring the result back to the first matrix's size with `.sum_duplicates(nse=n)`, or carry only its "
        "`.data`, or a dense array."
    )
    place = Place(mismatch.file, mismatch.line) if mismatch else crash.place
    return finding("sparse-misuse", place, message, fix)


def sparse_gradient(crash: Crash) -> Finding | None:
    """`grad` with respect to a sparse matrix, whose indices are integers."""
    if not crash.says("integer input"):
        return None
    given = gradients.differentiated_arguments(crash)
    name = _sparse_in(given)
    if not name:
        return None
    message = (
        f"`{name}` is a sparse matrix: an array of values, and an array of integer positions. `jax.grad` "
        "tries to differentiate both, and positions have no derivative."
    )
    fix = f"Use `sparse.grad` from `jax.experimental.sparse`, or differentiate with respect to `{name}.data`."
    return finding("sparse-misuse", source.call_or_application(crash, *gradients.DERIVATIVES), message, fix)


def dense_only(crash: Crash) -> Finding | None:
    """A function or method of dense arrays, on a sparse one."""
    name = next((text(each) for each in syntax.find(crash.node) if _is_sparse(crash.value(each))), "")
    converted = name and crash.says("not a sequence") and crash.calls("array", "asarray")
    if isinstance(crash.error, AttributeError) and not hasattr(jax.Array, crash.error.name or ""):
        return None  # A misspelling, which a dense array would refuse too.
    if not (crash.says("sparse type") or crash.says("sparse rule") or converted):
        return None
    call = crash.call
    who = syntax.quote(call.func if call else crash.node, "This operation")
    message = (
        f"{f'`{name}` is a sparse matrix, which' if name else 'A sparse matrix'} stores only its non-zero "
        f"entries and is not a JAX array. {who} works on dense arrays, and JAX never fills in the zeros "
        "unasked."
    )
    fix = (
        "Use what sparse matrices have (`@`, `*`, `.sum()`, `.T`, `sparse.sparsify`), or "
        f"`{name or 'matrix'}.todense()` if it is small."
    )
    if call and crash.calls("dot", "matmul") and len(call.args) == 2:
        fix = f"Use the operator, which knows sparse matrices: `{text(call.args[0])} @ {text(call.args[1])}`."
    elif crash.says("unbatched sparse"):
        message = (
            "`vmap` can map only the batch axes of a sparse matrix, and this one has none: its rows are not "
            "stored apart."
        )
        fix = "Build it with `n_batch=1`, or convert it with `sparse.bcoo_update_layout(matrix, n_batch=1)`."
    elif crash.says("no item assignment"):
        message = (
            f"{f'`{name}`' if name else 'This'} is a sparse matrix, which like every JAX array never "
            "changes. It has no `.at` either."
        )
        fix = (
            "Build a new matrix from updated `.data` and `.indices`, or add a second sparse matrix that "
            "holds the change."
        )
    return finding("sparse-misuse", crash.place, message, fix)
