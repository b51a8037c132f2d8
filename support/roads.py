"""The road map of Romania from Russell and Norvig, Artificial Intelligence: A Modern Approach."""

from support.graph import DirectedGraph

# Kilometres. Every road runs both ways and is listed once.
ROADS = {
    "Arad": {"Sibiu": 140, "Timisoara": 118, "Zerind": 75},
    "Bucharest": {"Fagaras": 211, "Giurgiu": 90, "Pitesti": 101, "Urziceni": 85},
    "Craiova": {"Drobeta": 120, "Pitesti": 138, "Rimnicu Vilcea": 146},
    "Hirsova": {"Eforie": 86, "Urziceni": 98},
    "Iasi": {"Neamt": 87, "Vaslui": 92},
    "Lugoj": {"Mehadia": 70, "Timisoara": 111},
    "Mehadia": {"Drobeta": 75},
    "Oradea": {"Sibiu": 151, "Zerind": 71},
    "Rimnicu Vilcea": {"Pitesti": 97, "Sibiu": 80},
    "Sibiu": {"Fagaras": 99},
    "Urziceni": {"Vaslui": 142},
}

# For each city, the kilometres to Bucharest in a straight line, and where to draw it:
# (east, south), on a map that is 100 wide and 60 high.
CITIES = {
    "Arad": (366, (0, 19)),
    "Bucharest": (0, (66, 49)),
    "Craiova": (160, (34, 57)),
    "Drobeta": (242, (14, 56)),
    "Eforie": (161, (100, 56)),
    "Fagaras": (176, (49, 23)),
    "Giurgiu": (77, (60, 60)),
    "Hirsova": (151, (94, 44)),
    "Iasi": (226, (81, 13)),
    "Lugoj": (244, (14, 38)),
    "Mehadia": (241, (16, 47)),
    "Neamt": (234, (67, 7)),
    "Oradea": (380, (12, 0)),
    "Pitesti": (100, (47, 44)),
    "Rimnicu Vilcea": (193, (30, 33)),
    "Sibiu": (253, (26, 22)),
    "Timisoara": (329, (0, 32)),
    "Urziceni": (80, (78, 44)),
    "Vaslui": (199, (89, 26)),
    "Zerind": (374, (3, 9)),
}
STRAIGHT_TO_BUCHAREST = {city: km for city, (km, _) in CITIES.items()}
PLACES = {city: place for city, (_, place) in CITIES.items()}


def romania(start: str = "Arad") -> DirectedGraph:
    """Drive from `start` to Bucharest, with the straight-line distance as the heuristic."""
    if start not in STRAIGHT_TO_BUCHAREST:
        raise ValueError(f"{start!r} is not on the map: try {', '.join(STRAIGHT_TO_BUCHAREST)}")
    edges = [(one, other, km) for one, roads in ROADS.items() for other, km in roads.items()]
    edges += [(other, one, km) for one, other, km in edges]
    return DirectedGraph.from_edges(edges, start, ["Bucharest"], STRAIGHT_TO_BUCHAREST)
