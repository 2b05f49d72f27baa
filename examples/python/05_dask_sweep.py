"""A design sweep on a Dask cluster: how large should a hexapod's platform be?

Robots pickle, so workers can be anywhere: give Client the address of a scheduler.
"""

import numpy as np
from dask.distributed import Client, LocalCluster

import strutwork

SCALES = [0.6, 0.8, 1.0, 1.2]


def design(scale: float) -> strutwork.Platform:
    keys = strutwork.example("tran-vu").to_dict()
    for leg in keys["leg"]:
        leg["platform"] = scale * np.array(leg["platform"])
    return strutwork.build(**keys)


def judge(robot: strutwork.Platform) -> dict[str, float]:
    """Each worker has one core, so it uses one thread."""
    workspace = robot.workspace(effort=0.1, threads=1, progress=False)
    forces = robot.dynamics(**robot.oscillate([("rx", 0.05, 2.0)]), threads=1)
    return {"volume": workspace["volume"]["value"], "force": float(np.abs(forces.tau).max())}


def sweep(robots: list[strutwork.Platform]) -> list[dict[str, float]]:
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        return client.gather(client.map(judge, robots))


if __name__ == "__main__":
    for scale, figures in zip(SCALES, sweep([design(s) for s in SCALES]), strict=True):
        print(f"platform × {scale}: {figures['volume']:.4f} m³, {figures['force']:.0f} N")
