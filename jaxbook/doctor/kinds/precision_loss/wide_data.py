"""64-bit data or requests that JAX cuts to 32 bits, where that changes the result."""

import ast
import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from ... import syntax, versions
from ...report import Finding, finding
from ...sites import Place
from ...values import contents, has_64_bits, show
from ...variables import value_of
from ...watching.events import Detector, Request, Step
from ...watching.runs import Call, Run, run_watched
from ..key_reuse.by_value import KeyReuse

_SWITCH = 'turn on 64 bits at start-up with `jax.config.update("jax_enable_x64", True)`'
_SAMPLE = 10_000


@dataclass
class _Cut:
    """64-bit data that goes to JAX."""

    name: str
    data: np.ndarray
    shape: tuple[int, ...]
    place: Place | None
    harm: str
    """What the cut destroys, if it does more than round."""
    arrived: bool = False


class WideData(Detector):
    """Notes the 64-bit data that reaches JAX. `compare` then finds out whether the cut matters."""

    looks_for = "64-bit data cut to 32"
    listed = 11

    def started(self, fn: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> None:
        self.cuts: list[_Cut] = []
        self._sites: set[Any] = set()
        try:
            named = inspect.signature(fn).bind(*args, **kwargs).arguments
        except (TypeError, ValueError):
            named = {f"argument {n + 1}": value for n, value in enumerate(args)} | kwargs
        for name, value in named.items():
            self._note(name, value, None)

    def _note(self, name: str, value: Any, place: Place | None) -> None:
        is_numbers = (
            type(value) in (list, tuple) and len(value) > 1 and all(type(v) in (int, float) for v in value)
        )
        for path, item in ({name: np.array(value)} if is_numbers else contents(value, name, depth=2)).items():
            if len(self.cuts) < 50 and (type(item) in (float, np.ndarray) or isinstance(item, np.number)):
                array = np.asarray(item)
                if array.dtype in (np.float64, np.int64, np.uint64) and array.size:
                    sample = array.flat[:_SAMPLE]
                    harm = _harm(sample)
                    written = type(item) is float or is_numbers  # Every program has such numbers.
                    if harm or (array.dtype == np.float64 and (not written or _is_coarse(sample))):
                        self.cuts.append(_Cut(path, sample, array.shape, place, harm))

    def requested(self, request: Request) -> None:
        if not request.frames or has_64_bits():
            return
        frame = request.frames[-1]
        if (id(frame.f_code), frame.f_lasti) in self._sites:
            return
        self._sites.add((id(frame.f_code), frame.f_lasti))
        site = request.site
        for part in syntax.find(site and syntax.node_at(site)):
            if isinstance(part, ast.List) and all(isinstance(each, ast.Constant) for each in part.elts):
                self._note(syntax.text(part, "the list"), ast.literal_eval(part), self.place(site))
            elif isinstance(part, ast.Name | ast.Attribute | ast.Subscript | ast.Constant):
                self._note(syntax.text(part), value_of(part, frame), self.place(site))

    def stepped(self, step: Step) -> None:
        for cut in self.cuts:
            if cut.harm and not cut.arrived and any(_is_cut_from(cut, value) for value in step.inputs):
                cut.arrived = True
                cut.place = cut.place or (step.origin.site.place if step.origin.site else None)


def _is_coarse(data: np.ndarray) -> bool:
    """Whether float32 cannot count in ones at this size."""
    return bool((np.abs(data[np.isfinite(data)]) >= 2**24).any())


def _narrow(data: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        return data.astype(data.dtype.kind + "4")


def _is_cut_from(cut: _Cut, value: Any) -> bool:
    narrow = _narrow(cut.data)
    fits = np.shape(value) == cut.shape and getattr(value, "dtype", None) == narrow.dtype
    return fits and np.array_equal(
        np.asarray(value, narrow.dtype).flat[:_SAMPLE], narrow, equal_nan=narrow.dtype.kind == "f"
    )


def _harm(data: np.ndarray) -> str:
    data = data[np.isfinite(data)]
    narrow = _narrow(data)
    error = np.abs(narrow.astype(np.float64) - data)
    if not data.size or not error.any():
        return ""
    gaps = np.diff(np.unique(data))
    lost_all = (
        ~np.isfinite(narrow) | (data.dtype.kind != "f") | ((narrow == 0) & (np.abs(data).max() < 1e-37))
    )
    blurred = gaps.size and error.max() > max(0.01 * np.median(gaps), 1e-5 * gaps.sum())
    if (lost_all & (error > 0)).any() or error.max() >= 0.25 or blurred:
        at = error.argmax()
        return f"{data[at].item():,} becomes {narrow[at].item():,}"
    return ""


def compare(call: Call, run: Run) -> tuple[list[Finding], list[str]]:
    """Run again in 64 bits, if anything was cut. Returns the findings, and what could not be compared."""
    cuts = [cut for cut in run.detector(WideData).cuts if cut.place or cut.arrived or not cut.harm]
    requests = [place for text, place in run.warnings.items() if versions.ASKED_FOR_64_BITS in text]
    if has_64_bits() or not (cuts or requests):
        return [], []
    harmful = [cut for cut in cuts if cut.harm and cut.arrived]
    cut = next(iter([c for c in harmful if c.place] or harmful or [c for c in cuts if c.place] or cuts), None)
    change, unknown = "", "whether 64 bits would change the result"
    if run.detector(KeyReuse).draws:
        if not harmful:
            return [], [f"{unknown}, since they would change the random numbers too."]
    elif call.obstacle:
        if not harmful:
            return [], [f"{unknown}. That needs a second run, but {call.obstacle}."]
    else:
        with jax.enable_x64():
            wide = run_watched(call, ())
        if wide.error and not harmful:
            return [], [f"{unknown}, since {call.obstacle or 'the function raises with them'}."]
        change = _change(run.result, wide.result, strict=bool(harmful or requests))
        if not change and not wide.error:
            return [], []
        if not call.obstacle and _change(run.result, run_watched(call, ()).result, strict=True):
            return [], [f"{unknown}, since it differs from run to run."]
    if requests and not harmful:
        place = requests[0] or call.fallback
        message = f"This line asks for 64 bits, but JAX gives 32 unless they are turned on.{change}"
        fix = f"Either {_SWITCH}, or rearrange the calculation to need fewer digits."
        return [finding("precision-loss", place, message, fix)], []
    assert cut
    message = (
        f"`{cut.name}` is {cut.data.dtype}, and JAX cuts it to {_narrow(cut.data).dtype} without a word"
        f"{f': {cut.harm}' if cut.harm else ''}.{change}"
    )
    fix = f"Shift or rescale it in NumPy first, for example by subtracting its first value, or {_SWITCH}."
    return [finding("precision-loss", cut.place or call.fallback, message, fix)], []


def _change(narrow: dict[str, Any], wide: dict[str, Any], strict: bool) -> str:
    """A sentence on the first value that differs by more than rounding, or nothing."""
    for path in [each for each in narrow if each in wide and np.shape(narrow[each]) == np.shape(wide[each])]:
        a, b = (np.ravel(np.asarray(each[path]))[: 10**6] for each in (narrow, wide))
        if a.dtype.kind not in "fiub" or b.dtype.kind not in "fiub" or not np.isfinite(b).any():
            continue
        a, b = a[np.isfinite(b)], b[np.isfinite(b)]
        error, scale = np.abs(a.astype(np.float64) - b), np.abs(b.astype(np.float64)).max()
        if strict:
            differs = not error.max() <= (1e-3 * scale if b.dtype.kind == "f" else 0) or error.max() >= 0.25
        else:  # Then a small result may be a residual, and an integer a count of steps or a tie.
            counts = b.dtype.kind != "f" or (b.size > 1 and (b % 1 == 0).all() and error.max() <= 1)
            differs = not counts and (not error.max() <= max(0.05 * scale, 1e-3) or 0 < scale < 1e-45)
        if differs:
            at = int(np.nan_to_num(error, nan=np.inf).argmax())
            whole = a.size <= 6 and show(a) != show(b)
            got, right = (show(each.squeeze()) if whole else f"{each[at].item():.12g}" for each in (a, b))
            return f" So the result{f' at `{path}`' if path else ''} has {got}, where 64 bits give {right}."
    return ""
