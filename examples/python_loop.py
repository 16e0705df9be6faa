"""AlphaZero's loop, with the network in Python: self-play in quarto-zero, a fit in NumPy, ONNX back, and again.

    python3 python_loop.py [ROUNDS [GAMES]]

It needs numpy and onnx, and writes games.npz and model.onnx. QUARTO_ZERO names the command, if not `npx quarto-zero`.
"""
import os
import shlex
import subprocess
import sys

import numpy as np
import onnx
from onnx import helper, numpy_helper

HIDDEN, BATCH, RATE, PASSES = 128, 128, 0.05, 4
rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 3
games = int(sys.argv[2]) if len(sys.argv) > 2 else 200
random = np.random.default_rng(1)
weights = {
    "hidden": random.normal(0, 0.1, (128, HIDDEN)).astype(np.float32),
    "to_policy": np.zeros((HIDDEN, 32), np.float32),
    "to_value": np.zeros((HIDDEN, 3), np.float32),
}


def quarto_zero(*arguments):
    subprocess.run([*shlex.split(os.environ.get("QUARTO_ZERO", "npx quarto-zero")), *map(str, arguments)], check=True)


def softmax(logits):
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def step(state, mask, policy, value):
    """One step down the two cross-entropies. Gives that of the value."""
    planes = state.reshape(-1, 128)
    hidden = np.maximum(planes @ weights["hidden"], 0)
    chances = softmax(hidden @ weights["to_value"])
    d_policy = softmax(np.where(mask, hidden @ weights["to_policy"], -1e9)) - policy
    d_value = chances - value
    d_hidden = (d_policy @ weights["to_policy"].T + d_value @ weights["to_value"].T) * (hidden > 0)
    for name, gradient in {"hidden": planes.T @ d_hidden, "to_policy": hidden.T @ d_policy, "to_value": hidden.T @ d_value}.items():
        weights[name] -= RATE / len(planes) * gradient
    return -(value * np.log(chances + 1e-9)).sum(1).mean()


def save(path):
    def tensor(name, *shape):
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", *shape])

    nodes = [
        helper.make_node("Flatten", ["state"], ["planes"]),
        helper.make_node("MatMul", ["planes", "hidden"], ["sums"]),
        helper.make_node("Relu", ["sums"], ["units"]),
        helper.make_node("MatMul", ["units", "to_policy"], ["policy"]),
        helper.make_node("MatMul", ["units", "to_value"], ["value_logits"]),
        helper.make_node("Softmax", ["value_logits"], ["value"]),
    ]
    stored = [numpy_helper.from_array(array, name) for name, array in weights.items()]
    graph = helper.make_graph(nodes, "mine", [tensor("state", 8, 4, 4)], [tensor("policy", 32), tensor("value", 3)], stored)
    onnx.save(helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 17)]), path)


save("model.onnx")
for number in range(1, rounds + 1):
    # Each round has its own seed, or it would play the same openings.
    quarto_zero("dataset", "--self-play", "net:50:model.onnx", "--games", games, "--seed", number, "--out", "games.npz")
    with np.load("games.npz") as data:
        arrays = [data[name] for name in ("state", "mask", "policy", "value")]
    batches = random.integers(len(arrays[0]), size=(1 + PASSES * len(arrays[0]) // BATCH, BATCH))
    losses = [step(*(array[rows] for array in arrays)) for rows in batches]
    print(f"round {number}: value loss {losses[0]:.3f} to {losses[-1]:.3f}", flush=True)
    save("model.onnx")
