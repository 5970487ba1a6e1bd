"""One palette for boards and plots. The hues are Okabe and Ito's, for colour-blind viewers."""

BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#009e73"
RED = "#d55e00"
PURPLE = "#cc79a7"
SKY = "#56b4e9"
YELLOW = "#f0e442"

INK = "#1f2933"
GREY = "#6b7480"
MIST = "#d5d9de"
PAPER = "#faf7f0"
WHITE = "#ffffff"

SERIES = (BLUE, RED, GREEN, PURPLE, ORANGE, SKY, GREY)


def mix(colour: str, other: str, share: float) -> str:
    """`colour` with a share, from 0 to 1, of `other` stirred in."""
    pairs = zip(bytes.fromhex(colour[1:7]), bytes.fromhex(other[1:7]))
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()
