"""Read a scene as a person would."""

from puzzlekit.draw import Group, Text


def flattened(shapes):
    for shape in shapes:
        yield from flattened(shape.shapes) if isinstance(shape, Group) else [shape]


def words(scene):
    return [shape.text for shape in flattened(scene.shapes) if isinstance(shape, Text)]
