"""Other threads, signals and forks. No test here depends on how long anything takes."""

import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scenes import floor

import navmesh

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and interval timers")

# Minutes of work, unless it is stopped.
VAST = {"level": floor(0, 0, 3000, 3000), "settings": {"cell_size": 0.03, "tile_size": 512}}


@pytest.fixture
def ctrl_c():
    """Raises KeyboardInterrupt from a signal's handler, a moment after it is called."""
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield lambda: signal.setitimer(signal.ITIMER_REAL, 0.3)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, previous)


@posix
def test_ctrl_c_stops_a_bake():
    calls = []

    def progress(done, total):
        calls.append((done, total))
        signal.setitimer(signal.ITIMER_REAL, 1e-3 if len(calls) == 1 else 0)

    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            navmesh.bake(VAST["level"], progress=progress, **VAST["settings"])
    finally:
        signal.signal(signal.SIGALRM, previous)
    done, total = calls[-1]
    assert done < total / 2


@posix
def test_ctrl_c_stops_a_worlds_first_bake_and_a_matrix(ctrl_c, citadel):
    ctrl_c()
    with pytest.raises(KeyboardInterrupt):
        navmesh.World(VAST["level"], **VAST["settings"])
    points = citadel.random_points(8000, rng=1)
    ctrl_c()
    with pytest.raises(KeyboardInterrupt):
        citadel.distance_matrix(points, shortest=True)
    assert citadel.distance_matrix(points[:20]).trace() == 0


@posix
def test_ctrl_c_leaves_a_worlds_edits_pending(ctrl_c):
    world = navmesh.World(VAST["level"], loaded=False, **VAST["settings"])
    for key in world.tile_keys:
        world.load_tile(key)
    pending = world.pending_tiles
    ctrl_c()
    with pytest.raises(KeyboardInterrupt):
        world.update()
    assert (world.pending_tiles, world.mesh.tiles) == (pending, [])


def test_other_threads_run_batches_during_a_bake(citadel):
    answered = threading.Event()
    points = citadel.random_points(100, rng=1)

    def ask():
        citadel.find_paths(points, points[::-1])
        answered.set()

    asker = threading.Thread(target=ask)

    def progress(done, total):
        if asker.ident is None:
            asker.start()
        if answered.is_set():
            raise InterruptedError(done / total)

    with pytest.raises(InterruptedError) as raised:
        navmesh.bake(VAST["level"], progress=progress, **VAST["settings"])
    asker.join()
    assert raised.value.args[0] < 0.5


def test_a_batch_releases_the_interpreters_lock(citadel):
    points, ticks, stop = citadel.random_points(3000, rng=1), [], threading.Event()

    def tick():
        while not stop.wait(0.0005):
            ticks.append(None)

    interval, ticker = sys.getswitchinterval(), threading.Thread(target=tick)
    # The other thread then runs only when this one gives the lock up.
    sys.setswitchinterval(1000)
    try:
        ticker.start()
        before = len(ticks)
        citadel.find_paths(points, points[::-1], shortest=True)
        assert len(ticks) > before + 3
    finally:
        sys.setswitchinterval(interval)
        stop.set()
        ticker.join()


def test_readers_see_each_edit_whole():
    world = navmesh.World(floor(0, 0, 120, 10))
    world.mesh.build_tables()
    points = [(x, 5, 0) for x in range(5, 116)] * 5

    def edit():
        for _ in range(10):
            wall = world.add_obstacle(navmesh.Box((2, 4, -1), (118, 6, 2)))
            world.update()
            world.remove_volume(wall)
            world.update()

    with ThreadPoolExecutor(2) as threads:
        editing = threads.submit(edit)
        while not editing.done():
            assert len(set(world.mesh.is_walkable(points))) == 1
        editing.result()


def use_every_pool(mesh):
    points = mesh.random_points(300, rng=1, centre=(8, 0, 48))
    crowd = navmesh.Crowd(mesh)
    crowd.go_to(crowd.add(points), points[::-1])
    crowd.step(0.2)
    world = navmesh.World(floor(0, 0, 60, 60))
    world.add_obstacle(navmesh.Box((5, 5, -1), (55, 55, 2)))
    world.update()
    world.reload(floor(0, 0, 70, 70))
    baked = navmesh.bake(floor(0, 0, 60, 60))
    distances = mesh.distance(points, points[::-1])
    return distances.tolist(), crowd.points.tolist(), world.mesh.to_bytes(), baked.to_bytes()


@posix
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_child_processes_work_after_the_parent_has_used_its_threads(method, citadel):
    navmesh.set_threads(2)
    expected = use_every_pool(citadel)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(use_every_pool, [citadel] * 2).get(300) == [expected] * 2
    assert use_every_pool(citadel) == expected


@posix
def test_forked_streamers_do_not_share_a_position_in_their_file(tmp_path):
    navmesh.bake(floor(0, 0, 100, 100), tile_size=16).save(tmp_path / "wide.nav")
    streamer = navmesh.Streamer(tmp_path / "wide.nav")

    def roam(seed):
        for x, y in np.random.default_rng(seed).uniform(5, 95, (150, 2)):
            streamer.update((x, y, 0), 20)
            assert streamer.mesh.is_walkable((x, y, 0))

    children = [
        multiprocessing.get_context("fork").Process(target=roam, args=[n]) for n in range(3)
    ]
    for child in children:
        child.start()
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0] * 3
