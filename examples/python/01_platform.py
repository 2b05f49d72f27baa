"""A hexapod's leg lengths from poses, and the poses back from the lengths."""

import numpy as np

import strutwork

hexapod = strutwork.example("tran-vu")  # Or strutwork.load("hexapod.toml").

pose = strutwork.Pose.from_euler([0.05, 0, 1.4], np.radians([5, 0, 0]), "ZYX")
legs = hexapod.ik(pose)
print(legs)
print(hexapod.fk(legs.q))

# Many samples at once use SIMD lanes and every core.
q = np.random.default_rng(1).uniform(1.45, 1.55, (100_000, 6))
poses = hexapod.fk(q)
print(poses)
assert poses.ok.all()
assert np.allclose(hexapod.ik(poses.matrix).q, q, rtol=0, atol=1e-9)
