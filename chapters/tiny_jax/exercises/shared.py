"""What several of the chapter's exercises use."""

from typing import Any

import numpy as np

from jaxbook.checking import WrongValues

# Feedback shows seven digits, so a smaller error would look like none.
NEARLY = {
    WrongValues.where(
        lambda failure: f"{failure.returned:.7g}" == f"{failure.wanted:.7g}"
    ): "They differ in a later digit than is shown. Did you use `jnp`, "
    "which works in float32, or a finite difference? Write the rule itself, in NumPy."
}


def in_numpy(*arrays: Any) -> list[np.ndarray]:
    return [np.array(array, np.float64) for array in arrays]
