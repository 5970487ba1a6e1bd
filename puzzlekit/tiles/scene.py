"""What a board of tiles looks like: cut from a picture, or as plain numbers."""

from functools import cached_property
from typing import TYPE_CHECKING

from puzzlekit.draw import Box, Group, Picture, Point, Scene, Shape, Text
from puzzlekit.draw.palette import BLUE, INK, ORANGE, WHITE, mix
from puzzlekit.tiles.rules import Board

if TYPE_CHECKING:
    from PIL.Image import Image

RIM = 8
MAX_WIDTH, MAX_HEIGHT = 480, 408  # any wider, and on a laptop the buttons drop below the board
MAX_PLAIN_TILE = 72
MAX_OBLONG = 2  # a tile's long side over its short one; past this, the picture is trimmed
AWAY = mix(ORANGE, WHITE, 0.72)


class Layout:
    """Where the cells of one size of board lie, and the piece of the picture that is on each."""

    def __init__(self, rows: int, cols: int, picture: "Image | None" = None) -> None:
        self.rows, self.cols, self.picture = rows, cols, picture
        shape = picture.width / cols / (picture.height / rows) if picture else 1
        self.is_trimmed = not 1 / MAX_OBLONG <= shape <= MAX_OBLONG
        shape = min(max(shape, 1 / MAX_OBLONG), MAX_OBLONG)
        height = min(MAX_HEIGHT / rows, MAX_WIDTH / cols / shape)
        height = height if picture else min(height, MAX_PLAIN_TILE)
        self.tile = int(height * shape), int(height)  # whole pixels, so that no seam shows
        self.width, self.height = cols * self.tile[0], rows * self.tile[1]

    def corner(self, cell: int) -> Point:
        return RIM + cell % self.cols * self.tile[0], RIM + cell // self.cols * self.tile[1]

    def middle(self, cell: int) -> Point:
        x, y = self.corner(cell)
        return x + self.tile[0] / 2, y + self.tile[1] / 2

    def cell_at(self, x: float, y: float) -> int | None:
        row, col = int((y - RIM) // self.tile[1]), int((x - RIM) // self.tile[0])
        return row * self.cols + col if 0 <= row < self.rows and 0 <= col < self.cols else None

    def framed(self, shapes: list[Shape]) -> Scene:
        return Scene(self.width + 2 * RIM, self.height + 2 * RIM, shapes, INK)

    @cached_property
    def pieces(self) -> list["Image"]:
        from PIL.ImageOps import fit

        assert self.picture
        whole = fit(self.picture, (2 * self.width, 2 * self.height))
        width, height = 2 * self.tile[0], 2 * self.tile[1]
        corners = [(c * width, r * height) for r in range(self.rows) for c in range(self.cols)]
        return [whole.crop((x, y, x + width, y + height)) for x, y in corners]


def scene(board: Board, layout: Layout, numbers: bool = True) -> Scene:
    tiles: list[Shape] = []
    for cell, tile in enumerate(board.cells):
        if tile:
            home = board.goal.index(tile)
            face = (
                _cut(layout, tile * numbers, home)
                if layout.picture
                else _plain(layout, tile, home == cell)
            )
            tiles.append(Group(face, *layout.corner(cell), id=tile))
    return layout.framed(tiles)


def completed(board: Board, layout: Layout, share: float = 1) -> Scene:
    """The solved board without its seams, and the missing piece at a share of its size."""
    blank, shapes = board.goal.index(0), list[Shape]()
    for cell, piece in enumerate(layout.pieces):
        size = share if cell == blank else 1
        face = Picture(piece, -layout.tile[0] / 2, -layout.tile[1] / 2, *layout.tile)
        shapes.append(Group([face], *layout.middle(cell), size, size, id=("piece", cell)))
    return layout.framed(shapes)


def uncut(layout: Layout) -> Scene:
    """All of the picture, even what the tiles will leave out."""
    assert layout.picture
    scale = min(layout.width / layout.picture.width, layout.height / layout.picture.height)
    width, height = max(1, scale * layout.picture.width), max(1, scale * layout.picture.height)
    x, y = RIM + (layout.width - width) / 2, RIM + (layout.height - height) / 2
    return layout.framed([Picture(layout.picture, x, y, width, height)])


def _cut(layout: Layout, number: int, home: int) -> list[Shape]:
    width, height = layout.tile
    face: list[Shape] = [
        Picture(layout.pieces[home], 0, 0, width, height),
        Box(0, 0, width, height, outline=INK, thickness=2),
    ]
    if number:
        letters = 0.7 * len(str(number)) + 0.4  # the label's width, in heights of its type
        size = min(22, max(12, min(width, height) / 4), (width - 4) / letters)
        face.append(Box(2, 2, size * letters, 1.3 * size, WHITE + "e0", radius=size / 4))
        face.append(Text(2 + size * letters / 2, 2 + 0.65 * size, str(number), size, bold=True))
    return face


def _plain(layout: Layout, number: int, at_home: bool) -> list[Shape]:
    """A tile that is at home is dark, and one that is not is light."""
    side = layout.tile[0]
    fill, ink = (BLUE, WHITE) if at_home else (AWAY, INK)
    return [
        Box(2, 2, side - 4, side - 4, fill, radius=side / 10),
        Text(side / 2, side / 2, str(number), side * 0.5, ink, bold=True),
    ]
