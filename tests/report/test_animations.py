import json

import imageio_ffmpeg
import numpy as np
from PIL import Image

from phystour.present.animation.dots import SHADES, Dots
from phystour.present.animation.film import film
from phystour.present.animation.scene import Scene, dot_opacity, tour_reach
from phystour.projection.tours.tour import Tour
from report.planted import NAME


def scene_of(table):
    identity = np.eye(table.shape[1])
    return Scene(list("abc"), table, np.ones(len(table)), identity, identity)


def test_every_tour_is_a_gif_and_an_mp4(planted):
    folder = planted.out / planted.folder()
    tours = [tour["name"] for tour in json.loads((folder / "tours.json").read_text())["tours"]]
    assert len(tours) == 6
    for name in tours:
        with Image.open(folder / f"animations/{name}.gif") as gif:
            assert (gif.is_animated, gif.height) == (True, 200)
    with Image.open(folder / "animations/grand.gif") as gif:
        first = np.asarray(gif.convert("RGB"), dtype=int)
    _, *frames = imageio_ffmpeg.read_frames(folder / "animations/grand.mp4")
    errors = [np.abs(np.frombuffer(one, np.uint8) - first.ravel()).mean() for one in frames]
    assert len(frames) == 4
    assert errors[0] < errors[1] / 2


def test_the_last_frame_is_the_last_plane_even_when_there_is_no_other():
    table = np.random.default_rng(0).standard_normal((30, 3))
    scene, planes = scene_of(table), np.array([np.eye(3)[:, :2], np.eye(3)[:, 1:]])
    for path in (planes, planes[1:]):
        frames = film(scene, None, Tour("t", "guided", "Tour", np.eye(3), path), 5, 200)
        xy = table[:, 1:] / tour_reach(table, scene.weights, np.eye(3), path)
        across, down = (100 + 100 * xy * (1, -1)).astype(int).T
        assert frames[-1][down, across].all()
        assert frames[0][down, across].all() == (len(path) == 1)


def test_a_slice_through_a_hollow_sphere_is_a_ring():
    table = np.random.default_rng(0).standard_normal((3000, 3))
    scene = scene_of(table / np.linalg.norm(table, axis=1, keepdims=True))

    def darkest_in_the_middle(thickness):
        tour = Tour("t", "grand", "Tour", np.eye(3), np.eye(3)[None, :, :2], thickness)
        return (film(scene, None, tour, 2, 200)[0][70:130, 70:130] % SHADES).max()

    assert darkest_in_the_middle(0.1) <= 4 < darkest_in_the_middle(None)


def test_a_row_of_weight_three_is_as_dark_as_three_rows():
    weights = np.array([3.0, *np.ones(20_000)])
    xy = np.array([[-0.5, 0.0], *[[0.0, 0.0]] * 3, [0.5, 0.0]])
    image = Dots(20, 2, dot_opacity(weights, None)[:5], np.zeros(5, np.int64)).draw(xy)
    assert image[10, 5] == image[10, 10] > image[10, 15]


def test_a_rerun_clears_old_films_but_not_the_users_files(planted, rerun):
    fewer = planted.config["datasets"][NAME] | {"tours": ["grand"], "animate": {"frames": 2}}
    run = rerun(datasets={NAME: fewer})
    folder = run.out / run.folder() / "animations"
    (folder / "mine.gif").touch()
    for job in ("tours", "animate"):
        run.job(run.folder(), job)
    left = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.*"))
    assert left == ["grand.gif", "grand.mp4", "mine.gif", "previews/grand.gif"]
