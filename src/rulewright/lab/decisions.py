"""A fight as a graph of chances and choices, and what each point in it is worth at best."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rulewright.engine.rules.play import OverBudget
from rulewright.lab.chains import SETTLED

MOST_SWEEPS = 20_000
NEGLIGIBLE = 1e-14
End = tuple[str | None, bool]
"""The winner, and whether the fight ended."""


class Moment(NamedTuple):
    """What a person could see of a decision."""

    who: str
    figures: Mapping[tuple[str, str], int]
    """By character and gauge."""
    conditions: tuple[tuple[str, str], ...]
    why: str = ""
    question: str = ""


@dataclass(eq=False, slots=True)
class Node:
    """Either the dice decide between `chances`, or the side between `choices`, the tactic's own first.

    With neither, it is an `end`, or has not been looked into, and counts as lost.
    """

    chances: list[tuple["Node", float]] = field(default_factory=list)
    choices: list[tuple["Node", str]] = field(default_factory=list)
    moment: Moment | None = None
    end: End | None = None
    value: float = 0.0
    best: int = 0
    state: Any = None
    """Between two actions: the state, and its round."""
    untried: bool = False
    """The side has other choices here than its tactic's, which have not been followed."""

    @property
    def is_unknown(self) -> bool:
        return not (self.chances or self.choices or self.end)

    def after(self) -> Iterator["Node"]:
        return (node for node, _ in self.chances or self.choices)

    def after_the_best(self) -> Iterator["Node"]:
        return iter([self.choices[self.best][0]]) if self.choices else self.after()


def last_first(start: Node, after: Callable[[Node], Iterator[Node]] = Node.after) -> list[Node]:
    """All that can be reached, each after those that it leads to, as far as circles allow."""
    found, seen, path = [], {start}, [(start, after(start))]
    while path:
        for node in path[-1][1]:
            if node not in seen:
                seen.add(node)
                path.append((node, after(node)))
                break
        else:
            found.append(path.pop()[0])
    return found


def settle(start: Node, within: float) -> None:
    """Raise each value to its best. A choice gives way only to a better, so none goes round in a circle."""
    nodes = [node for node in last_first(start) if node.chances or node.choices]
    for _ in range(MOST_SWEEPS):
        most = 0.0
        for node in nodes:
            if node.choices:
                value = node.choices[node.best][0].value
                for number, (after, _) in enumerate(node.choices):
                    if after.value > value + within:
                        node.best, value = number, after.value
            else:
                value = 0.0
                for after, chance in node.chances:
                    value += after.value * chance
            if value - node.value > most:
                most = value - node.value
            node.value = value
        if most < within:
            return
    raise OverBudget


def visits(start: Node) -> dict[Node, float]:
    """How often best play comes to each node in a fight, on average. What never ends is left out."""
    nodes, times = last_first(start, Node.after_the_best)[::-1], defaultdict[Node, float](float)
    ahead = {start: 1.0}
    for _ in range(MOST_SWEEPS // 10):
        for node in nodes:
            if (chance := ahead.pop(node, 0)) > NEGLIGIBLE:
                times[node] += chance
                for after, share in [(node.choices[node.best][0], 1)] if node.choices else node.chances:
                    ahead[after] = ahead.get(after, 0) + chance * share
        if sum(ahead.values()) < SETTLED / 100:
            break
    return dict(times)


def prefer_the_tactic(start: Node) -> None:
    """Where it is as good, unless that would put off for ever what wins."""
    ties = {
        node: node.best
        for node in last_first(start)
        if node.best and node.value - node.choices[0][0].value < SETTLED
    }
    for node in ties:
        node.best = 0
    if (
        sum(node.value * times for node, times in visits(start).items() if node.end)
        < start.value - 100 * SETTLED
    ):
        for node, best in ties.items():
            node.best = best
