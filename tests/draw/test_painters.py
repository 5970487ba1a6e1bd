import json
import zlib

import numpy as np
import pytest
from PIL import Image, ImageChops

from puzzlekit.draw import Box, Disc, Frame, Group, Line, Picture, Polygon, Scene, Squares, Text
from puzzlekit.draw.live import MAX_SPRITES, LivePainter, extent, split
from puzzlekit.draw.motion import backwards, glides, scene_at
from puzzlekit.draw.still import picture

RED = "#ff0000"
SHAPES = [
    Box(0, 0, 10, 10, RED, radius=3),
    Disc(5, 5, 4, RED),
    Polygon([(0, 0), (10, 2), (5, 10)], RED),
    Line([(0, 5), (10, 5)], RED, 4),
    Squares([(0, 0)], 10, RED),
    Text(5, 5, "█", 9, RED),
    Picture(Image.new("RGB", (3, 3), RED), 0, 0, 10, 10),
]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: type(shape).__name__)
def test_a_shape_lands_where_its_group_puts_it(shape):
    image = picture(Scene(60, 60, [Group([shape], 30, 20, 2, 2)], "#ffffff"), 1)
    assert image.getpixel((40, 30)) == (255, 0, 0) and image.getpixel((5, 5)) == (255, 255, 255)


def at(x):
    return Scene(9, 9, [Group([], x, 0, id="piece"), Group([], x, 0)])


def test_only_groups_with_an_id_glide_and_undo_retraces_the_way():
    frames = [Frame(at(10), 1), Frame(at(30), 4)]
    assert [shape.x for shape in scene_at(at(0), frames, 0.5).shapes] == [5, 10]
    for seconds in (0.5, 2, 4):
        back = scene_at(at(30), backwards(at(0), frames), 5 - seconds)
        assert back.shapes[0].x == scene_at(at(0), frames, seconds).shapes[0].x


@pytest.fixture
def painter():
    painter = LivePainter()
    painter.sent = []
    painter.canvas.send = lambda content, buffers: painter.sent.append(buffers)
    return painter


def test_a_frame_is_one_message_even_with_numpy_numbers(painter):
    painter.paint(Scene(50, 50, [*SHAPES, Disc(np.int64(1), np.float32(2), -3, RED)]))
    (buffers,) = painter.sent
    assert len(json.loads(zlib.decompress(buffers[0]))) > len(SHAPES)


def test_a_bad_frame_is_dropped_whole_and_the_next_one_draws(painter):
    with pytest.raises(ValueError, match="finite"):
        painter.paint(Scene(50, 50, [SHAPES[-1], Box(float("nan"), 0, 1, 1, RED)]))
    assert painter.sent == []
    painter.paint(Scene(50, 50, [SHAPES[-1]]))
    painter.paint(Scene(50, 50, [SHAPES[-1]]))
    assert [len(buffers) for buffers in painter.sent] == [2, 1]  # the picture travels once


def test_old_pictures_are_let_go(painter):
    for _ in range(MAX_SPRITES + 5):
        painter.paint(Scene(5, 5, [Picture(Image.new("RGB", (1, 1)), 0, 0, 1, 1)]))
    assert len(painter._sprites) == MAX_SPRITES


def test_frames_that_only_move_things_are_one_glide():
    changed = Scene(9, 9, [Group([SHAPES[0]], 30, 0, id="piece")])
    route = [Frame(Scene(9, 9, [Group([], x, 0, id="piece")]), 1) for x in (10, 30)]
    one, other = glides(at(0), [*route, Frame(changed, 2)])
    assert [x for x, *_ in one.paths["piece"]] == [0, 10, 30] and one.times == [0, 1, 2]
    assert (other.paths, other.times) == ({}, [2, 4])


@pytest.mark.parametrize("shape", [*SHAPES, Text(0, 0, "WMW", 12, RED, "right", True)])
def test_a_layer_holds_all_of_its_shape(shape):
    group = Group([shape], 90, 20, 2, 1.5)
    painted = ImageChops.invert(picture(Scene(140, 60, [group], "#ffffff"), 1)).getbbox()
    left, top, right, bottom = extent([group])
    assert left - 1 <= painted[0] < painted[2] <= right + 1
    assert top - 1 <= painted[1] < painted[3] <= bottom + 1


def test_what_lies_over_a_moving_group_stays_over_it():
    under, over, apart = (Box(x, 0, 10, 10, RED) for x in (18, 20, 90))
    scene = Scene(99, 99, [under, Group([SHAPES[0]], id="piece"), over, apart])
    still, layers = split(scene, {"piece": [(40, 0, 1, 1), (0, 0, 1, 1)]})
    assert still == [under, apart] and [layer.shapes for layer in layers] == [[SHAPES[0]], [over]]
