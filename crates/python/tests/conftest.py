import pytest
from scenes import CITADEL

import navmesh


@pytest.fixture(scope="session")
def baked():
    return navmesh.bake(CITADEL, agent_radius=0.4)


@pytest.fixture
def citadel(baked):
    return baked.copy()


@pytest.fixture(autouse=True)
def default_threads():
    yield
    navmesh.set_threads(None)
