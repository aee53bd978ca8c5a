"""Each mistake gets an exception that says what to do, and leaves everything usable."""

import math

import pytest
from scenes import CITADEL, elbow, floor, pond

import navmesh
from navmesh import Crowd, Filter, InvalidValueError, Level, NavMesh, bake

FLOOR, HERE = floor(0, 0, 9, 9), (2, 2, 0)
CORNERS = [(0, 0, 0), (0, 0, 9), (9, 0, 0)]


@pytest.mark.parametrize(
    ("mistake", "kind", "message"),
    [
        (lambda: bake(FLOOR, agent_raduis=1), TypeError, "did you mean 'agent_radius'"),
        (lambda: bake(FLOOR, agent_radius=-1), InvalidValueError, "agent_radius"),
        (lambda: bake(FLOOR, agent_height=math.nan), InvalidValueError, "agent_height"),
        (lambda: bake(FLOOR, max_climb="high"), InvalidValueError, "max_climb"),
        (lambda: bake(FLOOR, fit="exakt"), InvalidValueError, "did you mean `exact`"),
        (lambda: bake(FLOOR, agent_radius=8), navmesh.NothingWalkableError, "agent_radius"),
        (lambda: bake(FLOOR, up="y"), InvalidValueError, "Level with up="),
        (lambda: bake(FLOOR, scale=2), TypeError, "when you make the Level"),
        (lambda: bake(FLOOR, areas=["water"]), TypeError, "list of navmesh.Area"),
        (lambda: bake(CITADEL, up="x"), InvalidValueError, '"y" or "z"'),
        (lambda: bake(CITADEL, only="Nothing"), InvalidValueError, "Courtyard"),
        (lambda: bake(CORNERS), TypeError, r"Level\(vertices, triangles\)"),
        (lambda: bake(CORNERS, [(0, 1, 3)]), InvalidValueError, "3"),
        (lambda: bake(CORNERS, [(0, 1, -1)]), InvalidValueError, "from 0"),
        (lambda: bake(CORNERS, [(0, 1, 2, 0)]), InvalidValueError, r"\(m, 3\)"),
        (lambda: bake("castle.fbx"), navmesh.FormatError, "FBX2glTF"),
        (
            lambda: Level.from_outlines([(0, 0), (0, 1), (1, 1)]),
            InvalidValueError,
            "list of outlines",
        ),
        (lambda: NavMesh.from_bytes(b"not a mesh at all"), navmesh.FormatError, "."),
        (lambda: navmesh.World.from_bytes(b""), navmesh.FormatError, "."),
        (lambda: navmesh.Streamer(CITADEL), navmesh.FormatError, "citadel.obj"),
        (lambda: elbow().save("mesh.txt"), InvalidValueError, r"\.nav"),
        (lambda: elbow().nearest((1, 2)), InvalidValueError, r"shape is \(2,\)"),
        (lambda: elbow().nearest("here"), InvalidValueError, "array of numbers"),
        (lambda: elbow().nearest(HERE, island=1), InvalidValueError, "below 1"),
        (lambda: elbow().random_points(1, island=-1), InvalidValueError, "leave it out"),
        (lambda: elbow().find_path([HERE] * 2, HERE), InvalidValueError, "use find_paths"),
        (lambda: elbow().distance([HERE] * 2, [HERE] * 3), InvalidValueError, "as many of each"),
        (lambda: elbow().nearest_wall([HERE] * 999, -1), InvalidValueError, "radius"),
        (lambda: elbow().top_down_map(1e-9), InvalidValueError, "cell_size"),
        (lambda: elbow().find_curve(HERE, (9, 2, 0), spacing=0), InvalidValueError, "spacing"),
        (lambda: navmesh.picture(elbow(), size=(0, 9)), InvalidValueError, "size"),
        (
            lambda: pond().nearest(HERE, filter=Filter(costs={"watr": 2})),
            InvalidValueError,
            "'water'",
        ),
        (lambda: Filter(exclude="water"), InvalidValueError, "flags"),
        (lambda: Crowd(elbow()).add(HERE, radius=2), InvalidValueError, "keeps_radius=True"),
        (lambda: Crowd(elbow()).add(HERE, sped=2), TypeError, "did you mean 'speed'"),
        (lambda: Crowd(elbow()).add(HERE, priority=999), InvalidValueError, "priority"),
        (lambda: Crowd(elbow()).add(HERE, speed=[1, 2]), InvalidValueError, "one for each"),
        (lambda: Crowd(elbow()).stop([True]), TypeError, r"ids\[mask\]"),
        (lambda: Crowd(elbow()).step(math.nan), InvalidValueError, "step's length"),
        (lambda: Crowd(navmesh.World(FLOOR)), TypeError, r"world's \.mesh"),
    ],
)
def test_a_mistake_is_named(mistake, kind, message):
    with pytest.raises(kind, match=message):
        mistake()


@pytest.mark.parametrize(
    "call", [bake, NavMesh.load, navmesh.World.load, navmesh.Streamer, elbow().save]
)
def test_a_missing_file_is_pythons_own_error(call, tmp_path):
    path = tmp_path / "missing" / "level.obj"
    with pytest.raises(FileNotFoundError) as raised:
        call(path)
    assert raised.value.filename == str(path)


def test_a_damaged_crowd_is_refused():
    crowd = Crowd(elbow())
    crowd.go_to(crowd.add(HERE), (9, 2, 0))
    crowd.step(0.1)
    data, *rest = crowd.__getstate__()
    for length in range(0, len(data), 7):
        with pytest.raises(navmesh.FormatError):
            crowd.__setstate__((data[:length], *rest))
    crowd.step(0.1)


def test_a_panic_becomes_an_error_and_the_next_call_works():
    mesh = elbow()
    points = mesh.random_points(99).ravel()
    # Only the private half can be given fewer goals than starts.
    with pytest.raises(navmesh.Error, match="bug in navmesh"):
        mesh._paths(None).find(points, points[:3], False)
    assert mesh.find_paths(points.reshape(-1, 3), HERE).complete.all()
