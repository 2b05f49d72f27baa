import numpy as np
import pytest

import strutwork


@pytest.fixture(scope="session")
def hexapod() -> strutwork.Platform:
    return strutwork.example("tran-vu")


@pytest.fixture(scope="session")
def ur5() -> strutwork.Arm:
    return strutwork.example("ur5")


@pytest.fixture
def rng() -> np.random.Generator:
    return np.random.default_rng(1)


@pytest.fixture
def legs(rng: np.random.Generator) -> np.ndarray:
    """Readings of the hexapod that are all ok."""
    return rng.uniform(1.45, 1.55, (50, 6))
