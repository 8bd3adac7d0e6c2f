"""The sharding helpers and the two-process script. Whatever needs several devices runs in a new process."""

import os
import subprocess
import sys
import time

import jax
import jax.numpy as jnp
import numpy as np
import psutil
import pytest
from click.testing import CliRunner
from jax.sharding import AxisType
from jax.sharding import PartitionSpec as P

from jaxbook.chapters import two_processes
from jaxbook.chapters.sharding import mean_over_devices, pick_devices, shard_batch
from jaxbook.chapters.sharding._abstract_mesh import run_on_mesh
from jaxbook.data import load_digits

SCRIPT = [sys.executable, "-m", "jaxbook.chapters.two_processes"]


@pytest.fixture
def mesh():
    return jax.make_mesh((1,), ("batch",), devices=jax.devices()[:1])


def squared_error(w, example):
    return (example["x"] @ w - example["y"]) ** 2


def test_real_devices_come_first():
    assert pick_devices(1) == jax.devices()[:1]


def test_it_is_too_late_to_simulate_once_jax_has_started():
    with pytest.raises(RuntimeError, match="already started"):
        pick_devices(jax.device_count() + 1000)
    with pytest.raises(ValueError, match="at least 1"):
        pick_devices(0)


@pytest.mark.parametrize("batch", [(np.ones(3), np.ones(4)), np.ones((0, 2)), 1.0, {}])
def test_a_batch_needs_equal_rows(batch, mesh):
    with pytest.raises(ValueError, match="same number of rows"):
        shard_batch(batch, mesh)


def test_other_bad_arguments(mesh):
    with pytest.raises(ValueError, match="no axis 'data'"):
        shard_batch(np.ones(3), mesh, "data")
    with pytest.raises(TypeError, match="outside jit"):
        jax.jit(lambda x: shard_batch(x, mesh))(np.ones(3))
    for mask in (np.ones(3), np.ones(2, bool)):
        with pytest.raises(ValueError, match=r"boolean mask of shape \(3,\)"):
            mean_over_devices(jnp.multiply, 1.0, np.ones(3), mask, mesh)


@pytest.mark.parametrize(
    ("values", "mean"), [(np.full(100, 1000, np.float16), 1000), (np.array([True, False]), 0.5)]
)
def test_a_mean_of_narrow_types(values, mean, mesh):
    batch, mask = shard_batch(values, mesh)
    assert jax.jit(lambda *data: mean_over_devices(lambda _, x: x, (), *data, mesh))(batch, mask) == mean


def helpers_agree_with_numpy(mesh, rows):
    rng = np.random.default_rng(rows)
    w, x, y = rng.normal(size=3), rng.normal(size=(rows, 3)), rng.normal(size=rows)
    batch, mask = shard_batch({"x": x, "y": jnp.asarray(y)}, mesh)
    assert batch["x"].addressable_shards[0].data.shape == (np.ceil(rows / mesh.shape["batch"]), 3)

    def both_orders(w, batch, mask):
        outside = jax.value_and_grad(mean_over_devices, 1)(squared_error, w, batch, mask, mesh)
        return outside, mean_over_devices(jax.value_and_grad(squared_error), w, batch, mask, mesh)

    with jax.set_mesh(mesh):
        for loss, gradient in jax.jit(both_orders)(w, batch, mask):
            np.testing.assert_allclose(loss, np.mean((x @ w - y) ** 2), rtol=1e-5)
            np.testing.assert_allclose(gradient, 2 * (x @ w - y) @ x / rows, rtol=1e-4)


def every_collective(w, block):
    lax = jax.lax
    return {
        "shared gradient": jax.grad(lambda w: jax.nn.relu(block @ w).sum())(w),
        "partial ring": lax.ppermute(block, "batch", [(0, 2), (2, 1)]),
        "gather": lax.all_gather(block, "batch", axis=1),
        "invariant gather": lax.all_gather(block, "batch", tiled=True, to="invarying"),
        "scatter": lax.psum_scatter(block, "batch", scatter_dimension=1, tiled=True),
        "all to all": lax.all_to_all(block, "batch", 1, 0, tiled=True),
        "loop": lax.scan(lambda c, row: (lax.pmax(c * row, "batch") + row, None), block[0], block)[0],
        "constants": block / 2 + jnp.array([1.0, 2.0, 3.0, 4.0]),
        "index": lax.axis_index("batch")[None],
    }


def imitation_agrees_with(mesh):
    """The exercises are checked on an imitation of a mesh, which must do as a real one does."""
    rng, specs = np.random.default_rng(0), (P(), P("batch"))
    args = rng.normal(size=4), rng.normal(size=(8, 4))

    def mapped(*args):
        return jax.shard_map(every_collective, in_specs=specs, out_specs=P("batch"))(*args)

    with jax.set_mesh(mesh):
        real = jax.jit(mapped)(*map(jax.device_put, args, specs))
        imitated = run_on_mesh(mapped, args, specs, mesh.size)  # As in the notebook, a real mesh is set.
    for name in real:
        np.testing.assert_allclose(imitated[name], real[name], rtol=1e-5, err_msg=name)


def test_the_imitation_refuses_pairs_that_a_real_ppermute_does():
    def send_both_to_0(x):
        return jax.shard_map(lambda x: jax.lax.ppermute(x, "batch", [(0, 0), (1, 0)]), out_specs=P("batch"))(
            x
        )

    with pytest.raises(ValueError, match="must be different numbers from 0 to 1"):
        run_on_mesh(send_both_to_0, [np.ones(2)], [P("batch")], devices=2)


def on_several_devices():
    devices = pick_devices(6)
    assert len(set(devices)) == 6
    line = jax.make_mesh((4,), ("batch",), devices=devices[:4])
    helpers_agree_with_numpy(line, rows=5)  # The last device gets nothing but padding.
    helpers_agree_with_numpy(jax.make_mesh((2, 3), ("model", "batch"), (AxisType.Auto,) * 2), rows=7)
    with pytest.raises(ValueError, match="5 rows cannot be split over 4"):
        mean_over_devices(jnp.multiply, 1.0, np.ones(5), np.ones(5, bool), line)
    imitation_agrees_with(line)


def test_on_several_devices():
    code = f"import runpy; runpy.run_path({__file__!r})['on_several_devices']()"
    env = os.environ | {"JAX_PLATFORMS": "cpu", "XLA_FLAGS": "--xla_force_host_platform_device_count=2"}
    env.pop("JAX_NUM_CPU_DEVICES", None)
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr


def train_in_numpy(steps):
    """The chapter's training with no devices and no autodiff, in float64."""
    images, labels = load_digits("train")
    x, targets = images.reshape(-1, 64).astype(float), np.eye(10)[labels]
    params, losses = two_processes.initial_params(), []
    for _ in range(steps):
        hidden = np.tanh(x @ params["hidden"])
        odds = np.exp(hidden @ params["out"])
        chances = odds / odds.sum(axis=1, keepdims=True)
        losses.append(-np.log(chances[targets == 1]).mean())
        slopes = (chances - targets) / len(x)
        params["hidden"] -= 0.5 * x.T @ (slopes @ params["out"].T * (1 - hidden**2))
        params["out"] -= 0.5 * hidden.T @ slopes
    return {**params, "losses": np.array(losses)}


def watch(launcher, until):
    """The launcher's children and where its coordinator listened, looking until `until(children)` holds."""
    children, listening = set(), set()
    while launcher.poll() is None and not until(children):
        try:
            for child in launcher.children():
                children.add(child)
                ports = [int(arg[7:]) for arg in child.cmdline() if arg.startswith("--port=")]
                sockets = [each for each in child.net_connections() if each.status == psutil.CONN_LISTEN]
                listening |= {each.laddr.ip for each in sockets if each.laddr.port in ports}
        except psutil.Error:  # A process ended while we looked.
            pass
        time.sleep(0.2)
    return children, listening


def test_two_processes_train_as_one_device_does(tmp_path):
    saved = tmp_path / "result.npz"
    with psutil.Popen([*SCRIPT, "--save", saved], stdout=subprocess.PIPE, text=True) as launcher:
        children, listening = watch(launcher, until=lambda _: False)
        report = launcher.stdout.read()
    assert "Process 0 has 2 of 4 devices and rows 0 to 719" in report
    assert "Process 1 has 2 of 4 devices and rows 720 to 1439" in report
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    assert len(children) == 2 and not any(child.is_running() for child in children)
    with np.load(saved) as result:
        for name, expected in train_in_numpy(100).items():
            np.testing.assert_allclose(result[name], expected, rtol=0, atol=1e-5, err_msg=name)


def workers():
    return [child for child in psutil.Process().children() if SCRIPT[-1] in child.cmdline()]


def test_the_time_limit_stops_both_processes():
    result = CliRunner().invoke(two_processes.main, ["--timeout", "0.1"])
    assert result.exit_code == 1 and "Stopped both processes after 0.1 s" in result.output
    assert not workers()


def test_a_process_that_fails_is_reported_and_the_other_is_stopped(monkeypatch, tmp_path):
    stand_in = tmp_path / "python"
    stand_in.write_text('#!/bin/sh\ncase "$*" in *--process-id=1) echo "No room."; exit 3;; esac\nexec cat\n')
    stand_in.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(stand_in))
    before = psutil.Process().children()
    result = CliRunner().invoke(two_processes.main)
    assert result.exit_code == 1 and "Process 1 failed with status 3.\nNo room." in result.output
    assert set(psutil.Process().children()) <= set(before)


@pytest.mark.slow
def test_the_processes_end_when_the_launcher_is_killed():
    with psutil.Popen(SCRIPT) as launcher:
        children, _ = watch(launcher, until=lambda children: len(children) == 2)
        launcher.kill()
    first, second = children
    second.kill()  # Left alone, the first would wait five minutes for it.
    deadline = time.monotonic() + 120
    while is_alive(first) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not is_alive(first)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_missing_folder_is_refused_before_training(tmp_path):
    result = CliRunner().invoke(two_processes.main, ["--save", str(tmp_path / "missing" / "result.npz")])
    assert result.exit_code == 2 and "There is no folder" in result.output
