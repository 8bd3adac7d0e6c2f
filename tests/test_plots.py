import collections
import io

import jax.numpy as jnp
import numpy as np
import pytest
import scipy.sparse
from jax.experimental import sparse
from matplotlib.figure import Figure

from jaxbook.plots import Panel, plot_array, plot_arrays, plot_sparsity, plot_tree


@pytest.fixture
def ax():
    figure = Figure()
    yield figure.subplots()
    figure.savefig(io.BytesIO())


def texts(ax):
    return [text.get_text() for text in ax.texts if text.get_text()]


def test_each_value_is_written_in_its_own_cell(ax):
    assert plot_array(jnp.array([[1.5, -2], [np.nan, 400]]), ax=ax) is ax
    places = {text.get_text(): text.get_position() for text in ax.texts}
    assert places["1.5"][1] == places["−2"][1] < places["nan"][1] == places["400"][1]
    assert places["1.5"][0] == places["nan"][0] < places["400"][0]
    assert "shape (2, 2)" in places


@pytest.mark.parametrize("axis", [0, 1, 2, -1])
def test_colour_follows_one_axis(ax, axis):
    plot_array(np.zeros((2, 3, 4)), ax=ax, colour_axis=axis)
    colours = np.array([hash(patch.get_facecolor()) for patch in ax.patches]).reshape(2, 3, 4)
    slices = np.moveaxis(colours, axis, 0)
    assert all(len(np.unique(part)) == 1 for part in slices)
    assert len(np.unique(colours)) == len(slices)


def test_text_is_never_read_as_maths(ax):
    plot_arrays([Panel(["$\\oops$"], "$\\nope$"), "→", Panel(np.zeros((0, 2)))], ax=ax)
    assert "$\\oops$" in texts(ax)


@pytest.mark.parametrize(
    ("array", "options", "cause"),
    [
        (np.zeros((1, 1, 1, 1)), {}, "up to 3 axes"),
        (np.zeros(5000), {}, "Draw a slice"),
        (np.zeros(2), {"colour_axis": 1}, "not an axis"),
        (np.zeros(2), {"axis_names": ("a", "b")}, "2 axis names"),
    ],
)
def test_what_cannot_be_drawn_is_refused(array, options, cause):
    with pytest.raises(ValueError, match=cause):
        Panel(array, **options)


@pytest.mark.parametrize(
    "convert",
    [
        np.asarray,
        scipy.sparse.csr_array,
        sparse.BCSR.fromdense,
        lambda dense: sparse.BCOO.fromdense(dense, nse=6),
        lambda dense: sparse.BCOO.fromdense(dense, n_batch=1),
    ],
)
def test_sparsity_marks_the_entries_of_any_format(ax, convert):
    dense = np.array([[0.0, 1, 0], [2, 0, 3]])
    plot_sparsity(convert(dense), ax=ax)
    centres = {tuple(path.vertices[:4].mean(axis=0).round()[::-1]) for path in ax.collections[0].get_paths()}
    assert centres == set(zip(*dense.nonzero(), strict=True))


def test_a_tree_shows_containers_keys_and_leaves(ax):
    point = collections.namedtuple("Point", "x y")
    plot_tree({"p": point(1, np.zeros((2, 3), "int8")), "q": None}, ax=ax)
    assert texts(ax) == ["dict", "['p']", "Point", ".x", "1", ".y", "int8[2,3]", "['q']", "None"]
