"""The kinds of mistake. The manual's table is generated from this one."""

from typing import NamedTuple


class Kind(NamedTuple):
    """One kind of mistake: what it is, where the book teaches it, and what `diagnose` misses of it."""

    name: str
    chapter: str
    covers: str
    misses: str = ""


_TABLE = (
    Kind("item-assignment", "numpy_differences", "`x[i] = v` or `x[i] += v` on a JAX array"),
    Kind(
        "discarded-update",
        "numpy_differences",
        "the result of `.at[]`, or of a compiled loop, is dropped or overwritten unread",
        "a result that is stored in a container or an attribute and never read",
    ),
    Kind(
        "index-out-of-bounds",
        "numpy_differences",
        "a clamped or filled read, a dropped write or a shifted slice, unless a `mode` asked for it "
        "or `where` throws the result away",
        "indices given to `bincount`, `one_hot` and others that define what out of range means",
    ),
    Kind(
        "traced-branch", "control_flow", "`if`, `while`, `and`, `or`, `not`, `min` or `max` on a traced value"
    ),
    Kind("traced-shape", "jit_tracing", "a shape, range or slice from a traced value"),
    Kind("boolean-mask", "jit_tracing", "a result whose size depends on the data"),
    Kind(
        "numpy-on-tracer",
        "jit_tracing",
        "NumPy, `math` or `float()` on a traced value, or a NumPy array or list indexed by one",
    ),
    Kind(
        "leaked-tracer",
        "jit_tracing",
        "a tracer outlives its transformation, whether or not it has been used",
        "an unused tracer inside a library's object, or more than four containers deep",
    ),
    Kind(
        "stale-capture",
        "jit_static_classes",
        "a global, closure variable, attribute or static argument that changed after tracing",
        "a change that you have not made yet",
    ),
    Kind(
        "side-effect",
        "jit_tracing",
        "printing, logging, counting, the clock or NumPy's random numbers, run only while tracing",
        "writing to files; whether you print or count in order to see the tracing",
    ),
    Kind("unhashable-static", "jit_static_classes", "a list, dict or array as a static argument"),
    Kind("not-a-pytree", "jit_static_classes", "an instance, string or function as a traced argument"),
    Kind(
        "recompilation",
        "jit_tracing",
        "one program compiled 4 times, one function compiled 6 times and for most of its calls, "
        "or one line outside `jit` compiled for 25 shapes",
        "recompilation between calls of the function that you pass, so pass the loop around it; whether "
        "you need that many shapes",
    ),
    Kind(
        "unrolled-loop",
        "control_flow",
        "a Python loop of 50 steps or more inside a compiled function",
        "a loop that is short on these inputs and long on others",
    ),
    Kind(
        "key-reuse",
        "random_keys",
        "one key drawn from or split twice, typed or legacy, by reseeding, or by every row of a `vmap`",
        "whether you repeat the numbers on purpose, as a fair comparison may",
    ),
    Kind(
        "nan-gradient",
        "higher_order_grad",
        "a NaN or infinite gradient, with the operation responsible",
        "a gradient that is finite but wrong",
    ),
    Kind(
        "zero-gradient",
        "higher_order_grad",
        "a parameter that reaches the output only through rounding, a cast, a comparison, `argmax` or "
        "sampling",
        "one that is unused, saturated, behind `stop_gradient` or also in a weight decay; the inner one of "
        "two nested `grad`s",
    ),
    Kind("grad-non-scalar", "higher_order_grad", "`grad` of a vector, or of a tuple without `has_aux`"),
    Kind("grad-integer-input", "higher_order_grad", "`grad` with respect to integers"),
    Kind("reverse-while", "control_flow", "reverse mode through a loop of unknown length"),
    Kind(
        "vmap-axes",
        "vmap",
        "`in_axes` or `out_axes` that do not fit",
        "a wrong axis that happens to have the right length",
    ),
    Kind(
        "carry-mismatch", "control_flow", "loop carries or branches that differ in shape, type or structure"
    ),
    Kind(
        "precision-loss",
        "numpy_differences",
        "64-bit data or requests cut to 32 bits so that the result changes; integer overflow",
        "rounding in data that was float32 already; `uint32` overflow, which hashes rely on",
    ),
    Kind(
        "sparse-misuse",
        "sparse_bcoo",
        "`nse` missing, too small or growing without bound; a dense function on a BCOO",
        "a needless `todense()`",
    ),
    Kind("removed-api", "library_tour", "a name that JAX has removed or moved, with its replacement"),
    Kind("other", "debugging", "any other exception, in JAX's or Python's own words"),
)

KINDS = {kind.name: kind for kind in _TABLE}
