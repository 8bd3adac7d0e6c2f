"""Call a method of a learner's class under `jit`, and explain what goes wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from jaxbook.checking import require
from jaxbook.checking.techniques import require_no_callback
from jaxbook.errors import summarise_error
from jaxbook.programs import count_traces

from ..jit_static_classes import cache_key  # noqa: TID251 (the ban is meant for absolute imports)

Settings = Sequence[tuple[Any, ...]]


def show_call(name: str, settings: tuple[Any, ...]) -> str:
    """The call that makes an instance, as inline code."""
    shown = (
        str(np.asarray(v, float).round(3).tolist()) if hasattr(v, "shape") else repr(v) for v in settings
    )
    return f"`{name}({', '.join(shown)})`"


@dataclass(frozen=True)
class Method:
    """The ways in which the checks call one method of a learner's class."""

    owner: str
    name: str
    advice: str
    """Shown if it works outside `jit` but raises inside, and the cache's key is not the cause."""
    static_argnums: tuple[int, ...] = ()

    def run(self, obj: Any, *args: Any) -> Any:
        return getattr(obj, self.name)(*args)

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
                kind = "a static" if self.static_argnums else "an ordinary"
                headline = f"With {label} as {kind} argument `obj`, `jit` raised {summarise_error(error)}"
                require(False, f"{headline}\n\n{self._cause(obj)}")

        return call, counted

    def _cause(self, obj: Any) -> str:
        if not self.static_argnums and jax.tree_util.all_leaves([obj]):
            return "JAX takes the whole object for one leaf. Is its class registered as a pytree?"
        try:
            cache_key(self.run, obj, static_argnums=self.static_argnums)
        except (TypeError, ValueError) as error:
            return str(error)
        return self.advice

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
