"""Robots built in code. They go through the one reader of robot files."""

import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import tomli_w

from strutwork._core import Arm, Error, Mechanism, Platform, Pose, loads


def build(**keys: Any) -> Platform | Arm | Mechanism:
    """A robot from the keys of a robot file, such as those that Robot.to_dict() gives.

    Values may be NumPy arrays or a Pose, and None leaves a key out. `units` is SI by default.
    """
    si_units = {"length": "m", "angle": "rad"}
    units = keys.pop("units", None) or si_units
    text = tomli_w.dumps(_plain({"units": units, **keys}, units == si_units))
    try:
        return loads(text)
    except Error as error:
        raise Error(re.sub(r"^robot(:\d+)?: ", "", str(error))) from None


def _plain(value: object, in_si: bool) -> Any:
    """The value in the types that TOML has."""
    if isinstance(value, Pose):
        if not in_si:
            raise Error("a Pose is in SI units; with other units, give a dict of its coordinates")
        numbers = [*value.position.tolist(), *value.quaternion.tolist()]
        return dict(zip(["x", "y", "z", "qw", "qx", "qy", "qz"], numbers, strict=True))
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item, in_si) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item, in_si) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
