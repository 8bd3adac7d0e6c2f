"""Look up the names that JAX has removed."""

import difflib
import pkgutil
import re
import warnings

from jaxbook.removed_names import COMMON, Removal


def removed_names() -> tuple[Removal, ...]:
    """The removed names that old tutorials use most. None of them works in JAX 0.10.2 or 0.12.1.

    >>> removed_names()[0].name, removed_names()[0].after
    ('jax.tree_map', 'jax.tree.map(jnp.abs, params)')
    """
    return COMMON


def find_replacement(name: str) -> Removal:
    """The row of `removed_names()` for a name, given in full or by its last parts.

    Any other name is a ValueError, which says whether the installed JAX has it.

    >>> find_replacement("jax.ops.index_add").after, find_replacement("x.device()").after
    ('x.at[0].add(5.0)', 'x.device')
    >>> find_replacement("a_max").after
    'jnp.clip(x, min=0, max=1)'
    """
    if not isinstance(name, str):
        raise TypeError(f"Expected a name as a string, such as 'jax.tree_map', got {type(name).__name__}.")
    wanted = re.sub(r"^jnp\.", "jax.numpy.", name.partition("(")[0].strip())
    table = {row.name.partition("(")[0]: row for row in COMMON}
    for old, row in table.items():
        inside_it = wanted.startswith(f"{old}.")
        on_an_array = old.startswith("jax.Array.") and re.fullmatch(rf"\w*\.{old.split('.')[-1]}", wanted)
        a_keyword = wanted in re.findall(r"\w+", row.name.partition("(")[2])
        if (
            f".{old}".endswith(f".{wanted}")
            or inside_it
            or a_keyword
            or (on_an_array and not wanted.startswith("jax."))
        ):
            return row
    if _is_in_jax(wanted):
        raise ValueError(f"{name!r} is not in the table of removed names: the installed JAX still has it.")
    spellings = {spelling: row.name for old, row in table.items() for spelling in (old, old.split(".")[-1])}
    nearest = difflib.get_close_matches(wanted, spellings, n=1, cutoff=0.85)
    advice = f"Did you mean {spellings[nearest[0]]!r}?" if nearest else "Search JAX's change log for it."
    absent = ", nor in the installed JAX" if _is_public_path(wanted) else ""
    raise ValueError(f"{name!r} is not in the table of removed names{absent}. {advice}")


def _is_public_path(name: str) -> bool:
    return re.fullmatch(r"jax(\.[A-Za-z]\w*)*", name) is not None


def _is_in_jax(name: str) -> bool:
    if not _is_public_path(name):
        return False
    with warnings.catch_warnings(action="ignore"):  # A deprecated name warns, but is still there.
        try:
            pkgutil.resolve_name(name)
        except (AttributeError, ImportError):
            return False
    return True
