"""A map that comes with the course."""

from dataclasses import replace

from puzzlekit.graphs.rules import Place
from puzzlekit.graphs.text import parse

# Russell and Norvig, Artificial Intelligence: A Modern Approach, 4th edition, figures 3.1 and 3.16.
_ROADS = """
Arad, Sibiu, 140 / Arad, Timisoara, 118 / Arad, Zerind, 75 / Bucharest, Fagaras, 211
Bucharest, Giurgiu, 90 / Bucharest, Pitesti, 101 / Bucharest, Urziceni, 85 / Craiova, Drobeta, 120
Craiova, Pitesti, 138 / Craiova, Rimnicu Vilcea, 146 / Drobeta, Mehadia, 75 / Eforie, Hirsova, 86
Fagaras, Sibiu, 99 / Hirsova, Urziceni, 98 / Iasi, Neamt, 87 / Iasi, Vaslui, 92
Lugoj, Mehadia, 70 / Lugoj, Timisoara, 111 / Oradea, Sibiu, 151 / Oradea, Zerind, 71
Pitesti, Rimnicu Vilcea, 97 / Rimnicu Vilcea, Sibiu, 80 / Urziceni, Vaslui, 142
"""
_TOWNS = {  # the straight-line distance to Bucharest, and a place on the page
    "Arad": (366, 0, 30),
    "Bucharest": (0, 67, 81),
    "Craiova": (160, 36, 99),
    "Drobeta": (242, 15, 100),
    "Eforie": (161, 100, 97),
    "Fagaras": (176, 50, 36),
    "Giurgiu": (77, 60, 100),
    "Hirsova": (151, 96, 72),
    "Iasi": (226, 83, 20),
    "Lugoj": (244, 15, 66),
    "Mehadia": (241, 15.5, 83),
    "Neamt": (234, 67, 8),
    "Oradea": (380, 12, 0),
    "Pitesti": (100, 50, 69),
    "Rimnicu Vilcea": (193, 32, 55),
    "Sibiu": (253, 26, 35),
    "Timisoara": (329, 0.5, 55),
    "Urziceni": (80, 80, 71),
    "Vaslui": (199, 91, 42),
    "Zerind": (374, 4.5, 14),
}


def romania(start: str = "Arad") -> Place:
    """Russell and Norvig's map of Romania. The goal is Bucharest, and `h` is the straight line.

    >>> romania().moves()
    ['Sibiu', 'Timisoara', 'Zerind']
    """
    distances = {town: distance for town, (distance, _, _) in _TOWNS.items()}
    place = parse(_ROADS.replace("/", "\n"), start, "Bucharest", distances)
    places = {town: (x, y) for town, (_, x, y) in _TOWNS.items()}
    return Place(place.name, replace(place.graph, places=places))
