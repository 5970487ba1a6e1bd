import random

from PIL import Image, ImageChops

from puzzlekit.draw import Disc, Group, Picture, Scene
from puzzlekit.draw.changes import changed_area
from puzzlekit.draw.still import picture

IMAGES = [Image.new("RGB", (8, 8), colour) for colour in ("red", "blue", "green")]


def any_picture(chance):
    shape = Picture(chance.choice(IMAGES), chance.uniform(0, 60), chance.uniform(0, 60), 14, 19)
    return chance.choice([shape, Group([shape], 7.5, 3, chance.uniform(0.3, 1), 1.2)])


def test_no_pixel_changes_outside_the_area():
    chance = random.Random(1)
    for _ in range(100):
        shapes = [any_picture(chance) for _ in range(6)]
        before = Scene(100, 100, [*shapes, Disc(50, 50, 9, "#000000")])
        shapes[chance.randrange(6)] = any_picture(chance)
        after = Scene(100, 100, [*shapes, Disc(50, 50, 9, "#000000")])
        area = changed_area(before, after)
        difference = ImageChops.difference(picture(before, 2), picture(after, 2))
        difference.paste(0, tuple(2 * edge for edge in area))
        assert difference.getbbox() is None
        assert area.right - area.left < 90


def test_any_other_change_paints_everything():
    shape = Picture(IMAGES[0], 0, 0, 8, 8)
    scene = Scene(50, 50, [shape, Disc(9, 9, 3, "#000000")])
    for other in (
        None,
        Scene(50, 50, [shape]),
        Scene(50, 50, [shape, Disc(9, 9, 4, "#000000")]),
        Scene(50, 60, [Picture(IMAGES[1], 0, 0, 8, 8), scene.shapes[1]]),
    ):
        assert changed_area(other, scene) is None
