"""Snake: eat, grow, and fill the board without running into a wall or yourself."""

from puzzlekit.snake.flight import autoplay, pilots, trial
from puzzlekit.snake.plans import PilotError, Plan
from puzzlekit.snake.starts import new
from puzzlekit.snake.text import parse

__all__ = ["PilotError", "Plan", "autoplay", "new", "parse", "pilots", "trial"]
