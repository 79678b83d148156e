"""Oteai beside ONNX Runtime, pgx, mctx and OpenSpiel, in turns on one core.

pip install '.[train]' onnx onnxscript onnxruntime pgx mctx open_spiel
python benches/peers.py MODEL.safetensors [inference] [boards] [selfplay]

KERNEL=avx2 holds Oteai's self-play to AVX2.
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import numpy as np  # noqa: E402

import oteai  # noqa: E402

TURNS = 7
VISITS = 32
KERNEL = os.environ.get("KERNEL", "auto")
# Does some work, and gives the number of things done and the seconds that count.
Job = Callable[[], tuple[int, float]]


def timed(count: int, work: Callable[[], object], repeats: int = 1) -> tuple[int, float]:
    began = time.perf_counter()
    for _ in range(repeats):
        work()
    return count * repeats, time.perf_counter() - began


def compare(title: str, ours: dict[str, Job], theirs: dict[str, Job], turns: int = TURNS) -> None:
    """Prints each one's median speed, and its median ratio to the fastest peer."""
    speeds: dict[str, list[float]] = {name: [] for name in ours | theirs}
    for turn in range(turns + 1):
        for name, job in (ours | theirs).items():
            count, seconds = job()
            speeds[name] += [count / seconds] * (turn > 0)
    best = max(theirs, key=lambda name: statistics.median(speeds[name]))
    print(title)
    for name, own in speeds.items():
        ratio = statistics.median(a / b for a, b in zip(own, speeds[best], strict=True))
        print(f"  {name:40} {statistics.median(own):12,.0f} {ratio:7.2f}", flush=True)


def any_legal(legal: Any, random: np.random.Generator) -> Any:
    return (random.random(legal.shape) * np.asarray(legal)).argmax(1)


def inference(path: str, size: int, folder: Path) -> None:
    import onnxruntime
    import torch
    from onnxruntime import quantization

    from oteai.train.model import Model

    boards, random = oteai.Boards(256, size, planes="network"), np.random.default_rng(1)
    for _ in range(size * size // 2):
        boards.step(any_legal(boards.state.legal, random))
    planes, globals = boards.state[:2]
    network, options = oteai.Network(path), onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1

    class Samples(quantization.CalibrationDataReader):
        def __init__(self, feeds: list[dict[str, Any]]) -> None:
            self.feeds = iter(feeds)

        def get_next(self) -> dict[str, Any] | None:
            return next(self.feeds, None)

    theirs: dict[str, Job] = {}
    for batch in [1, 8, 64]:
        feeds = [
            {"planes": planes[at : at + batch].astype(np.float32), "globals": globals[at : at + batch]}
            for at in range(0, 256, batch)
        ]
        files = {"float": folder / "float.onnx"}
        example = tuple(map(torch.from_numpy, feeds[0].values()))
        torch.onnx.export(
            Model.load(path),
            example,
            files["float"],
            input_names=list(feeds[0]),
            external_data=False,
            verbose=False,
        )
        for form in quantization.QuantFormat:
            files[f"8-bit {form.name}"] = file = folder / f"{form.name}.onnx"
            quantization.quantize_static(
                files["float"],
                file,
                Samples(feeds),
                form,
                per_channel=True,
                activation_type=quantization.QuantType.QUInt8,
            )
        for name, file in files.items():
            session = onnxruntime.InferenceSession(file, options)
            theirs[f"ONNX Runtime, {name}, batch {batch}"] = lambda session=session, feeds=feeds: timed(
                256, lambda: [session.run(None, feed) for feed in feeds], 1000 // size**2
            )
    ours = {"Oteai": lambda: timed(256, lambda: network(planes, globals), 1000 // size**2)}
    compare(f"Evaluations a second on {size}x{size}; ONNX Runtime {onnxruntime.__version__}", ours, theirs)


def boards(size: int) -> None:
    """Random legal moves, for as long as a game may last. Choosing them is not timed."""
    import jax
    import pgx
    import pyspiel
    from open_spiel.python.observation import make_observation

    random, moves = np.random.default_rng(1), 2 * size * size

    def ours(count: int, planes: Any) -> Job:
        many = oteai.Boards(count, size, planes=planes)

        def step() -> float:
            actions = any_legal(many.state.legal, random)
            return timed(count, lambda: many.step(actions))[1]

        return lambda: (count * moves, sum(step() for _ in range(moves)))

    env = pgx.make(f"go_{size}x{size}")
    init, step = jax.jit(jax.vmap(env.init)), jax.jit(jax.vmap(env.step))

    def in_pgx(count: int) -> tuple[int, float]:
        state, seconds = init(jax.random.split(jax.random.PRNGKey(1), count)), 0.0
        for _ in range(moves):
            actions, began = any_legal(state.legal_action_mask, random), time.perf_counter()
            state = jax.block_until_ready(step(state, actions))
            seconds += time.perf_counter() - began
        return count * moves, seconds

    game = pyspiel.load_game(f"go(board_size={size})")
    observation = make_observation(game)

    def in_open_spiel() -> tuple[int, float]:
        steps, seconds = 0, 0.0
        for _ in range(100):
            state, played = game.new_initial_state(), []
            while not state.is_terminal():
                played.append(int(random.choice(state.legal_actions())))
                state.apply_action(played[-1])
            began, state = time.perf_counter(), game.new_initial_state()
            for action in played:
                state.apply_action(action)
                state.legal_actions()
                observation.set_from(state, 0)
            steps, seconds = steps + len(played), seconds + time.perf_counter() - began
        return steps, seconds

    compare(
        f"Steps a second on {size}x{size}, with observations and legal moves",
        {"Boards(1024)": ours(1024, "stones"), "Boards(256, planes='network')": ours(256, "network")},
        {
            "OpenSpiel": in_open_spiel,
            "pgx, batch 16": lambda: in_pgx(16),
            "pgx, batch 64": lambda: in_pgx(64),
        },
    )


def selfplay(path: str, folder: Path) -> None:
    """Gumbel search on 9x9. JAX gets a network of the same layers, on pgx's own observation."""
    import jax
    import jax.numpy as jnp
    import mctx
    import pgx
    import safetensors.numpy

    env, weights = pgx.make("go_9x9"), safetensors.numpy.load_file(path)

    def layer(name: str, x: Any) -> Any:
        weight = weights[f"{name}.weight"]
        if weight.ndim == 2:
            return x @ weight.T + weights.get(f"{name}.bias", 0)
        return jax.lax.conv_general_dilated(
            x, weight.T, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC")
        ) + weights.get(f"{name}.bias", 0)

    def pool(x: Any) -> Any:
        return jnp.concatenate([x.mean((1, 2)), -0.5 * x.mean((1, 2)), x.max((1, 2))], 1)

    def forward(state: Any) -> tuple[Any, Any]:
        x = jax.nn.relu6(layer("stem", state.observation[..., :16].astype(jnp.float32)))
        for block in (
            name.removesuffix(".first.bias") for name in sorted(weights) if name.endswith("first.bias")
        ):
            bias = layer(f"{block}.pool", pool(x))[:, None, None] if f"{block}.pool.weight" in weights else 0
            x = jax.nn.relu6(x + layer(f"{block}.second", jax.nn.relu6(layer(f"{block}.first", x) + bias)))
        x = jax.nn.relu6(layer("head", x) + layer("head_pool", pool(x))[:, None, None])
        whole = layer("whole", jax.nn.relu(layer("hidden", pool(x))))
        logits = jnp.concatenate([layer("points", x)[..., 0].reshape(-1, 81), whole[:, 2:]], 1)
        return jnp.where(state.legal_action_mask, logits, -1e9), jnp.tanh(whole[:, 0])

    def expand(_params: Any, _key: Any, action: Any, state: Any) -> tuple[Any, Any]:
        after = jax.vmap(env.step)(state, action)
        (logits, value), goes_on = forward(after), ~after.terminated
        reward = after.rewards[jnp.arange(len(action)), state.current_player]
        return mctx.RecurrentFnOutput(
            reward=reward, discount=-1.0 * goes_on, prior_logits=logits, value=value * goes_on
        ), after

    @jax.jit
    def move(state: Any, key: Any) -> Any:
        logits, value = forward(state)
        root = mctx.RootFnOutput(prior_logits=logits, value=value, embedding=state)
        found = mctx.gumbel_muzero_policy(None, key, root, expand, VISITS - 1, ~state.legal_action_mask)
        return jax.vmap(env.step)(state, found.action), found.action_weights

    def theirs(count: int) -> tuple[int, float]:
        keys = jax.random.split(jax.random.PRNGKey(1), max(count, 1024 // count))
        state, began = jax.block_until_ready(jax.vmap(env.init)(keys[:count])), time.perf_counter()
        for key in keys[: 1024 // count]:
            state = jax.block_until_ready(move(state, key))[0]
        return 1024, time.perf_counter() - began

    def ours() -> tuple[int, float]:
        spec = f"net:model={path},visits={VISITS},select=gumbel,same_turn=true,kernel={KERNEL}"
        began = time.perf_counter()
        return oteai.selfplay(
            spec, games=20, threads=1, out=tempfile.mkdtemp(dir=folder)
        ).positions, time.perf_counter() - began

    peers = {f"pgx and mctx, batch {count}": lambda count=count: theirs(count) for count in [16, 64]}
    compare(
        f"Self-play moves a second on 9x9, at {VISITS} visits",
        {"Oteai, with its files written": ours},
        peers,
        turns=3,
    )


def main() -> None:
    path, wanted = sys.argv[1], sys.argv[2:] or ["inference", "boards", "selfplay"]
    with tempfile.TemporaryDirectory() as folder:
        for size in [9, 19]:
            if "inference" in wanted:
                inference(path, size, Path(folder))
        if "boards" in wanted:
            boards(9)
        if "selfplay" in wanted:
            selfplay(path, Path(folder))


if __name__ == "__main__":
    main()
