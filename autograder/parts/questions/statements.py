"""Which statements are true, and why. All of one topic agree, so each variant has five of each."""

from collections.abc import Mapping, Sequence

from autograder.parts.questions.claims import ItemMark, added_up, left_open
from support.checks import Verdict

TRUE = {
    "many-goals": "The goal test may accept any number of states.",
    "goal-test": "A search only ever asks whether one given state is a goal.",
    "endless-paths": "A path may go round a cycle any number of times.",
    "many-paths": "Each time that two paths split and meet again, the number of paths doubles.",
    "bfs-equal-costs": "With equal costs, the fewest moves are also the cheapest.",
    "bfs-infinite": "Only finitely many states are as near to the start as that goal.",
    "ucs-zero-costs": "UCS needs only that no move makes a path cheaper.",
    "ucs-order": "A state on a cheapest path is always waiting, and would go first.",
    "larger-of-two": "At each state it equals one of the two, and neither is too high.",
    "mean-of-two": "If neither falls by more than a move costs, their mean cannot.",
}
FALSE = {
    "moves-in-state": "One cell, reached after different numbers of moves, is then many states.",
    "dots-as-count": "What is still to do depends on which dots are left.",
    "add-constant": "It adds more to a path of many moves than to a path of few.",
    "square-costs": "Compare one move that costs 3 with two that cost 2 each.",
    "dfs-equal-costs": "DFS returns the first path that it comes to, however long.",
    "dfs-infinite": "DFS can follow an endless line of moves and never come back.",
    "greedy-admissible": "Greedy search ignores what a path has cost so far.",
    "greedy-perfect": "The state nearest to the goal may lie beyond a very expensive move.",
    "astar-overestimate": "There is no guarantee, but the path may still be a cheapest one.",
    "astar-fewest-moves": "A* minimises cost, and a cheapest path may have many moves.",
}


def judge(statements: Sequence[str], said: Mapping[int, bool]) -> Verdict:
    marks = []
    for number, name in enumerate(statements, 1):
        truth, reason = name in TRUE, (TRUE | FALSE)[name]
        if number not in said:
            marks.append(left_open(truth, f"statement {number}"))
        elif said[number] == truth:
            marks.append(ItemMark(truth))
        else:
            text = f"Statement {number} is not {str(said[number]).lower()}. {reason}"
            marks.append(ItemMark(truth, -1, text, "statement-wrong"))
    return added_up(marks)
