"""Kinematics and dynamics of parallel robots and arms, in SI units and radians.

>>> robot = example("tran-vu")  # or load("hexapod.toml"), or load("ur5.urdf", tip="tool0")
>>> result = robot.fk([1.5] * 6)
>>> result.status
'ok'
"""

from strutwork._build import build
from strutwork._core import (
    Arm,
    ArmTracker,
    Error,
    Mechanism,
    MechanismTracker,
    MlpNetwork,
    Network,
    Platform,
    PlatformTracker,
    Pose,
    RbfNetwork,
    Report,
    Result,
    Robot,
    Simulator,
    example,
    example_names,
    instruction_set,
    load,
    loads,
    version,
)
from strutwork._types import AllPoses, Boundary, Calibration, Evaluation, Summary, Travel

__version__ = version()
__all__ = [
    "AllPoses",
    "Arm",
    "ArmTracker",
    "Boundary",
    "Calibration",
    "Error",
    "Evaluation",
    "Mechanism",
    "MechanismTracker",
    "MlpNetwork",
    "Network",
    "Platform",
    "PlatformTracker",
    "Pose",
    "RbfNetwork",
    "Report",
    "Result",
    "Robot",
    "Simulator",
    "Summary",
    "Travel",
    "build",
    "example",
    "example_names",
    "instruction_set",
    "load",
    "loads",
]
