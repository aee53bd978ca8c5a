import io

import numpy as np
import PIL.Image
from scenes import close, elbow, floor

import navmesh


def from_above(*things, **view):
    png = navmesh.picture(*things, azimuth=0, elevation=90, size=(100, 100), **view).png
    return np.asarray(PIL.Image.open(io.BytesIO(png))).astype(int)


def test_from_above_x_runs_right_and_y_up():
    mesh = elbow()
    pixels = from_above(mesh)
    is_ground = pixels[..., 2] > 100
    assert is_ground[[20, 20, 80, 80], [20, 80, 20, 80]].tolist() == [True, False, True, True]
    red, _, blue = from_above(mesh, mesh.find_path((1, 2, 0), (9, 2, 0)))[78, 50]
    assert red > 200 > blue


def test_a_cut_takes_away_the_upper_storey():
    levels = [floor(0, 0, 9, 3), floor(0, 6, 9, 9), floor(0, 3, 9, 6, z=4)]
    assert from_above(*levels)[50, 50].sum() > 2 * from_above(*levels, cut=2)[50, 50].sum()


def test_a_notebook_shows_pictures():
    world = navmesh.World(floor(0, 0, 9, 9))
    crowd = navmesh.Crowd(world.mesh)
    crowd.add((4, 4, 0))
    stage = navmesh.draw_stage(floor(0, 0, 9, 9), "regions")
    empty = navmesh.World(floor(0, 0, 9, 9), loaded=False)
    pictures = [thing._repr_png_() for thing in (world.mesh, crowd, stage, empty)]
    assert len(set(pictures)) == 4
    assert {PIL.Image.open(io.BytesIO(png)).size for png in pictures} == {(800, 500)}


def test_debug_geometry_is_in_the_callers_axes():
    mesh = elbow()
    a, b, c = mesh.drawing("island").triangles.swapaxes(0, 1)
    close(np.cross(b - a, c - a).sum(axis=0) / 2, (0, 0, 64))
    crowd = navmesh.Crowd(mesh)
    agent = crowd.add((2, 8, 0))
    crowd.go_to(agent, (9, 2, 0))
    crowd.step(0.01)
    close(crowd.drawing().triangles.mean(axis=(0, 1)), (2, 8, 0), 0.2)
    assert len(crowd.drawing(agent).lines) == len(crowd.drawing(agent).line_colours) > 0
