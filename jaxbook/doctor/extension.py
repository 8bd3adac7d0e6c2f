"""`%load_ext jaxbook`: an explanation under each JAX error in a notebook."""

from typing import Any

from IPython.display import display

from .explaining import explain

# An event, unlike a custom exception handler, leaves the traceback and other extensions alone.
_EVENT = "post_run_cell"


def load(shell: Any) -> None:
    """Explain errors from now on. A second call changes nothing."""
    unload(shell)
    shell.events.register(_EVENT, _explain_cell)


def unload(shell: Any) -> None:
    """Stop explaining errors."""
    if _explain_cell in shell.events.callbacks[_EVENT]:
        shell.events.unregister(_EVENT, _explain_cell)


def _explain_cell(result: Any) -> None:
    error = getattr(result, "error_in_exec", None)  # There is no result if the cell was interrupted early.
    if error is not None and (found := explain(error)):
        display(found)
