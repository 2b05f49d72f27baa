"""Plain records that the library's calls return, and the types that they accept."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from strutwork._core import Pose, Result


class _HasMatrix(Protocol):
    """SciPy's Rotation and RigidTransform."""

    def as_matrix(self) -> Any: ...


PoseLike: TypeAlias = Pose | Result | Sequence[Pose | Result] | ArrayLike | _HasMatrix
RotationLike: TypeAlias = ArrayLike | _HasMatrix
_Robot = TypeVar("_Robot")


class Summary(Mapping[str, Any]):
    """An analysis. Its keys are those of the program's --json, but always in SI units.

    It prints as the program's text, in the robot file's units.
    """

    def __init__(self, text: str, json_text: str) -> None:
        self._text = text
        self._data: dict[str, Any] = json.loads(json_text)

    def __getitem__(self, key: str) -> Any:
        return self._data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def __repr__(self) -> str:
        return self._text.rstrip()


@dataclass(frozen=True)
class AllPoses:
    """Every real pose that fits one set of readings."""

    status: str
    """'ok' if the list is complete and not empty; 'singular' for a continuum of poses;
    'no_convergence' if it may be incomplete; else why it is empty."""
    poses: Result
    """A row for each pose, with `conditioning` and `connected`. The connected one is first."""


@dataclass(frozen=True)
class Travel:
    """How far a platform can move one way."""

    status: str
    """That of the start, if it is ruled out."""
    distance: float
    """In multiples of the direction. It is infinite if nothing is in the way."""
    obstacle: str | None
    pose: Pose
    """Where it stops."""


class Boundary(NamedTuple):
    """The boundary of a set of positions, as a mesh. It is empty if the set is unbounded."""

    vertices: NDArray[np.float64]
    triangles: NDArray[np.intp]
    """Of a solid set; anticlockwise from outside."""
    edges: NDArray[np.intp]
    """Of a flat set."""


@dataclass(frozen=True)
class Calibration(Generic[_Robot]):
    """A robot with its geometry fitted, and how well that went. The report counts rows from 1."""

    robot: _Robot
    report: Summary


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation:
    """A network's errors in metres and radians, each array in rising order."""

    text: str
    samples: int
    solved: int
    """The samples that refinement solved with no other start."""
    raw_position: NDArray[np.float64]
    raw_angle: NDArray[np.float64]
    refined_position: NDArray[np.float64]
    refined_angle: NDArray[np.float64]
    iterations: NDArray[np.float64]

    def __repr__(self) -> str:
        return self.text.rstrip()
