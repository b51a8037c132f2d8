"""Correct formulations in other representations than the solution's."""

from dataclasses import dataclass

from support import SearchProblem


class Base(SearchProblem):
    def get_start_state(self):
        return self.first


@dataclass(frozen=True)
class Jugs:
    a: int
    b: int


class WaterJugs(Base):
    def __init__(self, capacities=(4, 3), target=2):
        self.cap, self.target, self.first = capacities, target, Jugs(0, 0)

    def is_goal_state(self, s):
        return s.a == self.target

    def get_successors(self, s):
        A, B = self.cap
        a, b = s.a, s.b
        x, y = min(a, B - b), min(b, A - a)
        return {
            Jugs(*p): 1 for p in [(A, b), (a, B), (0, b), (a, 0), (a - x, b + x), (a + y, b - y)]
        }


class Hanoi(Base):
    def __init__(self, discs, pegs=3):
        self.first = (tuple(range(discs, 0, -1)),) + ((),) * (pegs - 1)

    def is_goal_state(self, s):
        return not any(s[:-1])

    def get_successors(self, s):
        out = {}
        for i, p in enumerate(s):
            for j, q in enumerate(s):
                if i != j and p and (not q or q[-1] > p[-1]):
                    t = list(s)
                    t[i], t[j] = p[:-1], q + p[-1:]
                    out[tuple(t)] = 1
        return out


class RiverCrossing(Base):
    first = 0

    def is_goal_state(self, s):
        return s == 15

    def get_successors(self, s):
        out = {}
        for m in (1, 3, 5, 9):
            if s & m in (0, m):
                t = s ^ m
                man, fox, goose, grain = (t >> i & 1 for i in range(4))
                if goose == man or goose not in (fox, grain):
                    out[t] = 1
        return out


class Queens(Base):
    def __init__(self, n=8):
        self.n, self.first = n, ""

    def is_goal_state(self, s):
        return len(s) == self.n

    def get_successors(self, s):
        return {
            s + chr(97 + r): 0
            for r in range(self.n)
            if all(abs(ord(q) - 97 - r) not in (0, len(s) - c) for c, q in enumerate(s))
        }


class Pancakes(Base):
    def __init__(self, order):
        self.first = "".join(chr(65 + sorted(order).index(x)) for x in order)

    def is_goal_state(self, s):
        return list(s) == sorted(s)

    def get_successors(self, s):
        return {s[:k][::-1] + s[k:]: 1 for k in range(1, len(s) + 1)}


MOVES = (lambda s: s & 3, lambda s: s | 4, lambda s: s & ~(1 << (s >> 2)))


class Vacuum(Base):
    def __init__(self, position, dirty):
        self.first = position * 4 + dirty[0] + 2 * dirty[1]

    def is_goal_state(self, s):
        return not s & 3

    def get_successors(self, s):
        return {m(s): 1 for m in MOVES}


class SensorlessVacuum(Base):
    first = "01234567"

    def is_goal_state(self, s):
        return all(x in "04" for x in s)

    def get_successors(self, s):
        return {"".join(sorted({str(m(int(x))) for x in s})): 1 for m in MOVES}


def dist(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


@dataclass(frozen=True, slots=True)
class At:
    cell: tuple
    extra: int


class PickupDelivery(Base):
    def __init__(self, maze, pickup):
        self.maze, self.pickup, self.first = maze, pickup, At(maze.start, 0)
        (self.goal,) = maze.goals

    def is_goal_state(self, s):
        return s == At(self.goal, 1)

    def get_successors(self, s):
        return {
            At(t, s.extra or t == self.pickup): c
            for t, c in self.maze.get_successors(s.cell).items()
        }

    def heuristic(self, s):
        if s.extra:
            return dist(s.cell, self.goal)
        return dist(s.cell, self.pickup) + dist(self.pickup, self.goal)


class EatAllDots(Base):
    def __init__(self, maze, dots):
        self.maze = maze
        self.bit = {d: 1 << i for i, d in enumerate(set(dots))}
        self.first = At(maze.start, sum(self.bit.values()))

    def is_goal_state(self, s):
        return not s.extra

    def get_successors(self, s):
        return {
            At(t, s.extra & ~self.bit.get(t, 0)): k
            for t, k in self.maze.get_successors(s.cell).items()
        }

    def heuristic(self, s):
        return max((dist(s.cell, d) for d, b in self.bit.items() if s.extra & b), default=0)
