"""The scene of benches/tests/pinned, to the bits that Rust gives."""

import zlib

import numpy as np
import pytest
from scenes import CITADEL, ROOT

import navmesh


@pytest.mark.parametrize("threads", [1, 3])
def test_a_bake_a_path_and_a_crowd_have_their_pinned_hashes(threads):
    navmesh.set_threads(threads)
    mesh = navmesh.bake(CITADEL, agent_radius=0.4)
    path = mesh.find_path((8, 0, 48), (4, 12, 4))

    row, column = np.divmod(np.arange(144), 36)
    x, y, z = 4 + 1.5 * column, np.zeros(144), 44 + 2 * row
    crowd = navmesh.Crowd(mesh)
    ids = crowd.add(np.column_stack([x, y, z]), radius=0.4)
    crowd.go_to(ids, np.column_stack([64 - x, y, z - 22]))
    for _ in range(300):
        crowd.step(1 / 32)

    parts = {"bake": mesh.to_bytes(), "path": path.points, "crowd": crowd.points}
    found = "".join(f"{name} {zlib.crc32(data):08x}\n" for name, data in parts.items())
    assert found == (ROOT / "benches/tests/pinned/hashes.txt").read_text()
