"""The forces that shake a hexapod, and the motion that those forces give back."""

import numpy as np

import strutwork

hexapod = strutwork.example("tran-vu")
motion = hexapod.oscillate([("z", 0.02, 2.0), ("rx", np.radians(2), 2.0)])
print(hexapod.size_drives(**motion))

forces = hexapod.dynamics(**motion)
replay = hexapod.simulate(
    motion["t"], forces.tau, pose=motion["pose"][0], velocity=motion["velocity"][0]
)
drift = np.abs(replay.position - motion["pose"].position).max()
print(f"the simulation stays within {1e6 * drift:.2f} µm of the motion")
assert drift < 1e-4
