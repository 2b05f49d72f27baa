"""An arm draws a circle with its tool pointing down, and stays on one branch."""

import numpy as np

import strutwork

arm = strutwork.example("ur5")  # Or strutwork.load("ur5.urdf", tip="tool0").

angle = np.linspace(0, 2 * np.pi, 200)
circle = np.c_[0.4 + 0.1 * np.cos(angle), 0.1 * np.sin(angle), np.full(200, 0.3)]
joints = arm.ik(position=circle, direction=[0, 0, -1], track=True)

print(joints)
assert joints.ok.all()
assert np.abs(np.diff(joints.q, axis=0)).max() < 0.1
assert np.allclose(arm.fk(joints.q).position, circle, rtol=0, atol=1e-8)
