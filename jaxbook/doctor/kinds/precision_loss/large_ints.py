"""A Python int that does not fit JAX's integers."""

import jax

from ... import syntax
from ...errors import source
from ...errors.crash import Crash
from ...report import Finding, finding
from ...versions import JAX_FOLDER


def too_large(crash: Crash) -> Finding | None:
    """NumPy words its own overflows the same way, so the error must have come through JAX."""
    if not (isinstance(crash.error, OverflowError) and crash.says("too large") and _came_through_jax(crash)):
        return None
    number, dtype = crash.says("large number"), crash.says("integer dtype")
    name = dtype[0] if dtype else jax.dtypes.canonicalize_dtype(int).name
    which = f"The Python int {number[1]}" if number and len(number[1]) < 40 else "A Python int"
    message = (
        f"{which} does not fit in {name}, whose largest value is {jax.numpy.iinfo(name).max:,}. Python's "
        "ints have no limit, but JAX's have a fixed width, which is 32 bits unless you ask for another."
    )
    fix = (
        "Use a float if the last digits do not matter, or subtract an offset first. For 64-bit integers, "
        'start the program with `jax.config.update("jax_enable_x64", True)`.'
    )
    if name.endswith(("8", "16")):
        fix = "Use a wider dtype, such as `jnp.int32`."
    return finding("precision-loss", source.call_or_application(crash, "jit"), message, fix)


def _came_through_jax(crash: Crash) -> bool:
    below = crash.stack[crash.stack.index(crash.frames[-1]) + 1 :] if crash.frames else crash.stack
    operands = map(crash.value, syntax.find(crash.node))
    return bool(
        crash.says("too large for jit")
        or any(each.tb_frame.f_code.co_filename.startswith(JAX_FOLDER) for each in below)
        or any(isinstance(each, jax.Array) or each is jax or each is jax.numpy for each in operands)
    )
