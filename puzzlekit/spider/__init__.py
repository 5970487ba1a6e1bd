"""Spider solitaire: build eight runs from king to ace, each in one suit."""

from puzzlekit.spider.fair import autoplay, plan
from puzzlekit.spider.rules import deal
from puzzlekit.spider.solver import solve
from puzzlekit.spider.text import parse

__all__ = ["autoplay", "deal", "parse", "plan", "solve"]
