"""The type that an error's message names, by its full name."""

from ..values import article

_FUNCTIONS = ("function", "method", "partial", "PjitFunction", "custom_jvp", "custom_vjp", "ufunc")
_NOUNS = {"str": "a string", "ArrayImpl": "a JAX array", "ndarray": "a NumPy array", "type": "a class"}


def is_function(type_name: str) -> bool:
    """Whether its values are functions."""
    return type_name.rpartition(".")[2] in _FUNCTIONS


def is_own_class(type_name: str) -> bool:
    """Whether it is a class that someone wrote, and not an array, a function or one of Python's own."""
    name = type_name.rpartition(".")[2]
    is_builtin = name == type_name and name.islower()
    return not (is_builtin or is_function(name) or name in _NOUNS or name.endswith("Tracer"))


def noun(type_name: str) -> str:
    """Words for a value of the type."""
    name = type_name.rpartition(".")[2]
    if is_own_class(type_name):
        return f"an instance of `{name}`"
    if is_function(name):
        return "a function"
    return "a traced array" if name.endswith("Tracer") else _NOUNS.get(name, article(name))
