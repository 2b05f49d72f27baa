"""Trains a network for a delta robot, solves with it, and runs it in ONNX Runtime."""

import numpy as np
import onnxruntime

import strutwork

robot = strutwork.example("delta")
net = robot.train()
print(net, net.unseen, sep="\n")
net.save("delta.net")  # For robot.load_network(), or the program's --net.

q = np.radians(np.random.default_rng(1).uniform(0, 50, (1000, 3)))
exact, learned = robot.fk(q), net.fk(q)
assert learned.ok.all()
assert np.allclose(learned.position, exact.position, rtol=0, atol=1e-6)
print(f"the loop takes {learned.iterations.mean():.1f} passes")

# The exported model is one raw pass, which nothing checks.
net.to_onnx("delta.onnx")
position, quaternion = onnxruntime.InferenceSession("delta.onnx").run(None, {"q": q})
misses = np.linalg.norm(position - exact.position, axis=1)
print(f"one pass in ONNX Runtime misses by {1e3 * misses.mean():.2g} mm")
