"""Times this package beside the Rust library and pynavmesh, and prints tables.

    pip install target/packages/navmesh-*.whl pynavmesh==1.2.5
    python crates/python/benches/compare.py [LEVEL...]

The sides take turns, and the fastest round of each counts.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import navmesh

ROOT = Path(__file__).resolve().parents[3]
CITADEL = ROOT / "assets/citadel.obj"
PATHS = 10_000
PEER_PATHS = 300
ROUNDS = 25


def timed(work: Callable[[], Any]) -> tuple[float, float, Any]:
    """The seconds, the processor's seconds, and the result."""
    wall, processor = time.perf_counter(), time.process_time()
    result = work()
    return time.perf_counter() - wall, time.process_time() - processor, result


def beside_rust(name: str, mesh: navmesh.NavMesh, threads: int, folder: Path) -> None:
    pairs = mesh.random_points(2 * PATHS, rng=1).reshape(PATHS, 2, 3)
    mesh.save(folder / "mesh", "snapshot")
    pairs.astype("<f4").tofile(folder / "pairs")
    command = ["cargo", "run", "--quiet", "--release", "--example", "paths"]
    command += ["--", str(folder / "mesh"), str(folder / "pairs"), str(threads)]
    environment = {"CARGO_TARGET_DIR": str(ROOT / "target/bindings"), **os.environ}
    pipe = subprocess.PIPE
    navmesh.set_threads(threads)
    ours, theirs = [], []
    with subprocess.Popen(
        command, cwd=ROOT / "crates/python", env=environment, stdin=pipe, stdout=pipe, text=True
    ) as rust:
        assert rust.stdout
        for _ in range(ROUNDS):
            print(file=rust.stdin, flush=True)
            *times, total = map(float, rust.stdout.readline().split())
            theirs.append(times)
            wall, processor, paths = timed(lambda: mesh.find_paths(pairs[:, 0], pairs[:, 1]))
            ours.append([wall, processor])
            assert np.isclose(paths.lengths.sum(dtype=float), total, rtol=1e-9), "other paths"
    python, native = np.min(ours, axis=0), np.min(theirs, axis=0)
    tables, ratios = "yes" if mesh.has_tables else "no", python / native
    print(
        f"| {name} | {tables} | {threads} | {native[0] * 1e3:.0f} | {python[0] * 1e3:.0f} "
        f"| {ratios[0]:.2f} | {ratios[1]:.2f} |"
    )


def beside_pynavmesh() -> None:
    """Each bakes the citadel with the same agent and cells, and searches its own mesh."""
    from pathfinder.navmesh import Navmesh  # type: ignore
    from pathfinder.navmesh_baker import NavmeshBaker  # type: ignore

    level = navmesh.Level.load(CITADEL)
    baker = NavmeshBaker()
    baker.add_geometry(list(map(tuple, level.vertices.tolist())), level.triangles.tolist())
    navmesh.set_threads(1)
    their_bake = timed(baker.bake)[1]
    our_bake = min(timed(lambda: navmesh.bake(level))[1] for _ in range(ROUNDS))
    peer, mesh = Navmesh(*baker.get_polygonization()), navmesh.bake(level)

    # Only pairs that both can join are timed.
    pairs = mesh.random_points(2 * PEER_PATHS, rng=1).reshape(-1, 2, 3)
    joined = pairs[mesh.can_reach(pairs[:, 0], pairs[:, 1])].tolist()
    ends = [pair for pair in joined if peer.search_path(*pair)]
    starts, goals = np.array(ends).swapaxes(0, 1)
    sides: dict[str, Callable[[], Any]] = {
        "peer": lambda: [peer.search_path(*pair) for pair in ends],
        "A path, one call each": lambda: [mesh.find_path(*pair) for pair in ends],
        "A path, in a batch": lambda: mesh.find_paths(starts, goals),
    }
    rounds = [[timed(work)[1] / len(ends) for work in sides.values()] for _ in range(3)]
    theirs, *ours = np.min(rounds, axis=0)
    rows = [("Bake", their_bake, our_bake), *zip(list(sides)[1:], [theirs] * 2, ours, strict=True)]
    print("| Work | pynavmesh, ms | navmesh, ms | Times faster |\n| --- | ---: | ---: | ---: |")
    for name, slow, fast in rows:
        print(f"| {name} | {slow * 1e3:.4g} | {fast * 1e3:.3g} | {slow / fast:,.0f} |")
    lengths = [np.linalg.norm(np.diff(path, axis=0), axis=1).sum() for path in sides["peer"]()]
    print(
        f"\npynavmesh joins {len(ends)} of the {len(joined)} pairs that we do, by paths "
        f"{np.sum(lengths) / mesh.distance(starts, goals).sum():.2f} times as long.\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", type=Path, default=[CITADEL])
    parser.add_argument("--no-peer", action="store_true", help="leave out pynavmesh")
    arguments = parser.parse_args()
    if not arguments.no_peer:
        beside_pynavmesh()
    print("| Level | Tables | Threads | Rust, ms | Python, ms | Ratio | In processor time |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: |")
    for level in arguments.levels:
        plain = navmesh.bake(level)
        with_tables = plain.copy()
        with_tables.build_tables()
        for mesh, threads in [(plain, 1), (with_tables, 1), (with_tables, os.cpu_count() or 1)]:
            with tempfile.TemporaryDirectory() as folder:
                beside_rust(level.stem, mesh, threads, Path(folder))


if __name__ == "__main__":
    main()
