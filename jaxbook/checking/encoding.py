"""Results as JSON. Decoding runs no code, so it is safe on what a student's process sends."""

import base64
import json
import math
from typing import Any

import numpy as np

from .comparing import bcoo_entries, is_numeric, scipy_entries
from .describing import Described, kind_of

_LARGEST_ARRAY = 1_000_000


def encode_result(value: Any, longest: float = math.inf) -> Any:
    """An answer's numbers, arrays and containers as they are, and anything else by its description.

    A result whose JSON would be longer than `longest` is only described too.
    """
    encoded = _encode(value, bcoo_entries)
    too_long = len(json.dumps(encoded)) > longest
    return {"other": [f"{kind_of(value)}, which is very large", False]} if too_long else encoded


def encode_reference(value: Any, whole: bool = True) -> Any:
    """A reference's result. With `whole`, one that could only be described is a ValueError."""
    encoded = _encode(value, scipy_entries)
    if whole and '{"other": [' in json.dumps(encoded):
        raise ValueError(f"A result must be made of numbers, in arrays of at most {_LARGEST_ARRAY:,}.")
    return encoded


def _encode(value: Any, dense_form: Any) -> Any:
    if value is None or type(value) in (bool, int, float):
        return value
    if isinstance(value, dict):
        return {"dict": [[_encode_key(key), _encode(item, dense_form)] for key, item in value.items()]}
    if isinstance(value, tuple | list):
        return {
            "tuple" if isinstance(value, tuple) else "list": [_encode(item, dense_form) for item in value]
        }
    shape = getattr(value, "shape", ())
    if not isinstance(shape, tuple) or math.prod(shape) <= _LARGEST_ARRAY:
        if is_numeric(value):
            return {"array": _encode_array(np.asarray(value))}
        if (dense := dense_form(value)) is not None:
            return {"sparse": _encode_array(dense)}
    return {"other": [kind_of(value), callable(value)]}


def decode_result(data: Any) -> Any:
    """The value that was encoded, as far as `compare` can tell. Bad data raises."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case {"dict": pairs}:
            return {decode_result(key): decode_result(item) for key, item in pairs}
        case {"tuple": items}:
            return tuple(map(decode_result, items))
        case {"list": items}:
            return list(map(decode_result, items))
        case {"array": parts}:
            return _decode_array(*parts)
        case {"sparse": parts}:
            return Described("a BCOO", dense=_decode_array(*parts))
        case {"other": [str(kind), bool(is_callable)]}:
            return Described(kind, is_callable)
    raise ValueError("This is not an encoded result.")


def _encode_key(key: Any) -> Any:
    if isinstance(key, tuple):
        return {"tuple": list(map(_encode_key, key))}
    key = key.item() if isinstance(key, np.generic) else key
    return key if isinstance(key, str | int | float | None) else repr(key)


def _encode_array(array: np.ndarray) -> list[Any]:
    if array.dtype.kind not in "biufc":  # Such as bfloat16.
        array = array.astype(np.float64)
    return [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]


def _decode_array(dtype: str, shape: list[int], data: str) -> np.ndarray:
    if np.dtype(dtype).kind not in "biufc":
        raise ValueError("This is not an array of numbers.")
    return np.frombuffer(base64.b64decode(data), dtype).reshape(shape)
