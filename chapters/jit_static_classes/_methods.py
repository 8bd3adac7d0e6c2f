"""Call a method of a learner's class under `jit`, and explain what goes wrong."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, cast

import jax
import numpy as np

from jaxbook.chapters.jit_static_classes import cache_key
from jaxbook.checking import Raised, require, require_no_callback
from jaxbook.programs import count_traces

Settings = Sequence[tuple[Any, ...]]

TRACERS = "Leaves arrive as tracers. Does an `if`, or `__init__`, need one's value?"
STATIC_SELF = (
    "Is `static_argnums=0` still on the method? That makes the whole of `self` static, leaves and all. "
    "A pytree is an ordinary argument: write a plain `@jax.jit`, or no decorator."
)


def show_call(name: str, settings: tuple[Any, ...]) -> str:
    """The call that makes an instance, as inline code."""
    shown = (
        str(np.asarray(v, float).round(3).tolist()) if hasattr(v, "shape") else repr(v) for v in settings
    )
    return f"`{name}({', '.join(shown)})`"


def _raises(fn: Callable[..., Any], *args: Any) -> bool:
    try:
        fn(*args)
    except Exception:
        return True
    return False


def _rebuilding_fault(obj: Any) -> str:
    """Why `obj` does not survive flattening and unflattening, with no tracer involved, or nothing."""
    structure: Any
    try:
        leaves, structure = jax.tree.flatten(obj)
    except Exception:
        return (
            "JAX cannot take the object apart. Has it every field that was registered? If you wrote a "
            "function to flatten it, that must return a pair: a tuple or list of leaves, and then the static "
            "part. A tuple of one needs its comma: `(leaf,)`, not `(leaf)`."
        )

    def restores(build: Callable[[], Any]) -> bool:
        try:
            return bool(jax.tree.structure(build()) == structure)
        except Exception:
            return False

    def rebuild() -> Any:
        return jax.tree.unflatten(structure, leaves)

    if restores(rebuild):
        return ""
    cls = type(obj)
    if hasattr(cls, "tree_unflatten"):
        if inspect.isfunction(inspect.getattr_static(cls, "tree_unflatten")):
            return "JAX calls `tree_unflatten` on the class, with no instance. Put `@classmethod` above it."
        if restores(lambda: cls.tree_unflatten(*obj.tree_flatten())):
            return (
                "The parameters of `tree_unflatten` are swapped. `tree_flatten` returns the leaves first, "
                "but JAX calls `tree_unflatten(static, leaves)`."
            )
    elif is_dataclass(cls) and (
        missing := [name for name in inspect.signature(cls).parameters if name not in _field_names(cls)]
    ):
        return (
            "`register_dataclass` rebuilds the object from its fields, and only a name that is annotated "
            f"in the class's body is a field. That leaves out {' and '.join(f'`{n}`' for n in missing)}. "
            "Give each a line of the form `name: type`, and let `@dataclass` write `__init__`."
        )
    if not _raises(rebuild) and _gained_a_level(obj, rebuild()):
        return (
            "The rebuilt object holds a tuple or list where the original held a leaf. The leaves come back "
            "as one sequence, even if there is only one. Unpack it, with `*leaves` or `leaves[0]`."
        )
    return (
        "Even without `jit`, flattening and unflattening do not give this object back. JAX hands over the "
        "static part, and then the sequence of leaves. Does each return to the field that it came from?"
    )


def _field_names(cls: Any) -> set[str]:
    return {field.name for field in fields(cls)}


def _gained_a_level(original: Any, rebuilt: Any) -> bool:
    """Whether the two have the same leaves, but `rebuilt` keeps them in more containers."""
    before, after = (cast(Any, jax.tree.structure(tree)).num_nodes for tree in (original, rebuilt))
    leaves, new_leaves = (list(map(id, jax.tree.leaves(tree))) for tree in (original, rebuilt))
    return leaves == new_leaves and after > before


@dataclass(frozen=True)
class Method:
    """The ways in which the checks call one method of a learner's class."""

    owner: str
    name: str
    advice: str = TRACERS
    """Shown if it raises only inside `jit`, and neither the cache's key nor the rebuilding is the cause."""
    explains: type[Exception] = Exception
    """The errors that `advice` is about. Others get the general advice on tracers."""
    static_argnums: tuple[int, ...] = ()

    def run(self, obj: Any, *args: Any) -> Any:
        return getattr(obj, self.name)(*args)

    def after_a_trace(self, obj: Any, *args: Any) -> Any:
        """The result outside `jit`, from an object that a jitted function has closed over before."""
        jax.jit(lambda *traced: self.run(obj, *traced)).trace(*args)
        try:
            return jax.device_get(self.run(obj, *args))
        except (jax.errors.UnexpectedTracerError, jax.errors.TracerArrayConversionError) as error:
            raise Raised(
                subject=f"After a call of `jax.jit(obj.{self.name})`, `obj.{self.name}`",
                error=error,
                advice="Does the method store a result on `self`, or use a `cached_property`? What it "
                "stored under `jit` was a tracer. Compute it anew in each call.",
            ) from error

    def jitted(self) -> tuple[Callable[..., Any], Any]:
        """A new `jit` of the method, which explains its errors, and its counter of traces."""

        def method(obj: Any, *args: Any) -> Any:
            return self.run(obj, *args)

        method.__qualname__ = f"{self.owner}.{self.name}"  # JAX's errors quote it.
        counted = count_traces(method)
        fast = jax.jit(counted, static_argnums=self.static_argnums)

        def call(label: str, obj: Any, *args: Any) -> Any:
            try:
                return fast(obj, *args)
            except Exception as error:
                cause = self._cause(error, obj, args)
                if not cause:
                    raise
                kind = "a static" if self.static_argnums else "an ordinary"
                subject = f"With {label} as {kind} argument `obj`, `jit`"
                # JAX's caches may hold an earlier instance, and comparing the two raises before the trace.
                first = self._tracing_error(obj, args) if isinstance(error, ValueError) else None
                raise Raised(subject=subject, error=first or error, advice=cause) from error

        return call, counted

    def _tracing_error(self, obj: Any, args: tuple[Any, ...]) -> Exception | None:
        """What the method raises on traced leaves. No cache sees the object's static fields."""
        if self.static_argnums or _raises(jax.tree.flatten, obj):
            return None
        leaves, structure = jax.tree.flatten(obj)
        try:
            jax.eval_shape(lambda new, *xs: self.run(jax.tree.unflatten(structure, new), *xs), leaves, *args)
        except Exception as error:
            return error
        return None

    def _cause(self, error: Exception, obj: Any, args: tuple[Any, ...]) -> str:
        """What to say about an error under `jit`, or nothing if the method fails without `jit` too."""
        if not self.static_argnums:
            if not jax.tree_util.is_tree_node(type(obj)):
                return "JAX takes the whole object for one leaf. Is its class registered as a pytree?"
            if "Non-hashable static" in str(error):
                return STATIC_SELF
        advice = self.advice if isinstance(error, self.explains) else TRACERS
        if not self.static_argnums and _raises(jax.tree.flatten, obj):
            return _rebuilding_fault(obj)
        try:
            cache_key(self.run, obj, static_argnums=self.static_argnums)
        except TypeError as fault:
            return str(fault)
        except ValueError as fault:
            # An array in a static field raises nothing in an empty cache. So if a new function
            # cannot be traced either, the error is due to something else.
            if not self._tracing_error(obj, args):
                return str(fault)
            return f"{advice}\n\nThere is also a second fault, which a later call would meet. {fault}"
        if not self.static_argnums and (rebuilding := _rebuilding_fault(obj)):
            return rebuilding
        return "" if _raises(self.run, obj, *args) else advice

    def in_turn(self, answer: Any, settings: Settings, x: Any) -> list[Any]:
        """One jitted function's result for each object. A stale program shows as a wrong value."""
        call, _ = self.jitted()
        results = [call(show_call(self.owner, each), answer(*each), x) for each in settings]
        if not self.static_argnums:
            require_no_callback(lambda obj: self.run(obj, x), answer(*settings[0]))
        return results

    def require_one_trace(self, answer: Any, settings: Settings, x: Any, think: str) -> None:
        call, counted = self.jitted()
        for each in settings:
            call(show_call(self.owner, each), answer(*each), x)
        labels = " and then ".join(show_call(self.owner, each) for each in settings)
        require(
            counted.traces == 1,
            f"The values are right, but {labels} caused {counted.traces} traces, expected 1.\n\n{think}",
        )
