"""Best play in words: each case where it parts from the tactic, and a few rules of thumb that sum them up."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rulewright.engine import Value
from rulewright.lab.decisions import Moment, Node

MOST_RULES = 8
MOST_TESTS = 2
WORTH_A_TEST = 1.1
"""How many times as much a rule must gain, for one more test in it."""
WORTH_A_RULE = 0.02
"""Of what the first rule gains."""
LEAST_GAIN = 1e-6
"""What is credited to a choice that could as well be made later, but has to be made."""
RARE = 1e-4
"""Times a fight. Rarer cases do not shape a rule."""


class Advice(Value):
    """Where best play parts from the side's tactic."""

    who: str
    when: str
    choose: str
    instead_of: str
    gain: float
    """In the chance to win from there, each time."""
    times: float
    """How often it comes up in a fight, on average."""


class Case(NamedTuple):
    moment: Moment
    times: float
    gains: Mapping[str, float]
    """By choice, over the tactic's, which is first."""
    best: str

    @property
    def usual(self) -> str:
        return next(iter(self.gains))


def cases_of(visits: Mapping[Node, float], share: float) -> Iterator[Case]:
    """Each decision that best play meets, in a `share` of all fights."""
    for node, times in visits.items():
        if node.moment and node.choices:
            gains: dict[str, float] = {}
            for after, label in node.choices:
                gain = after.value - node.choices[0][0].value
                gains[label] = max(gain, gains.get(label, gain))
            best = node.choices[node.best][1]
            if node.best:
                gains[best] = max(gains[best], LEAST_GAIN)
            yield Case(node.moment, times * share, gains, best)


def _in_words(moment: Moment) -> str:
    about = defaultdict[str, list[str]](list)
    for (name, gauge), value in moment.figures.items():
        about[name].append(f"{gauge} {value}")
    for name, condition in moment.conditions:
        about[name].append(condition)
    words = "; ".join(f"{name}: {', '.join(parts)}" for name, parts in about.items())
    return f"{words}. {moment.question}" if moment.question else words


def _advice(cases: Sequence[Case], when: str, choose: str) -> Advice:
    times = sum(case.times for case in cases)
    return Advice(cases[0].moment.who, when, choose, cases[0].usual, _gain(cases, choose) / times, times)


def _gain(cases: Sequence[Case], choose: str) -> float:
    return sum([case.times * case.gains[choose] for case in cases])


def exceptions(cases: Sequence[Case]) -> list[Advice]:
    """The weightiest first. Cases that read alike are one."""
    alike = defaultdict[tuple[str, str, str, str], list[Case]](list)
    for case in cases:
        if case.best != case.usual:
            alike[_in_words(case.moment), case.best, case.moment.who, case.usual].append(case)
    found = [_advice(group, when, choose) for (when, choose, _, _), group in alike.items()]
    return sorted(found, key=lambda advice: -advice.gain * advice.times)


def _tests(cases: Sequence[Case]) -> Iterator[tuple[str, Callable[[Moment], bool]]]:
    """Each simple thing that is true of only some of them."""

    def of_a_figure(key: tuple[str, str], value: int) -> Iterator[tuple[str, Callable[[Moment], bool]]]:
        yield f"{key[0]} has {key[1]} {value} or less", lambda at: at.figures.get(key, 0) <= value
        yield f"{key[0]} has {key[1]} {value} or more", lambda at: at.figures.get(key, 0) >= value

    def of_a_condition(key: tuple[str, str]) -> Iterator[tuple[str, Callable[[Moment], bool]]]:
        yield f"{key[0]} is marked “{key[1]}”", lambda at: key in at.conditions
        yield f"{key[0]} is not marked “{key[1]}”", lambda at: key not in at.conditions

    for key, value in dict.fromkeys(figure for case in cases for figure in case.moment.figures.items()):
        yield from of_a_figure(key, value)
    for key in dict.fromkeys(condition for case in cases for condition in case.moment.conditions):
        yield from of_a_condition(key)


def _rule(cases: list[Case], choose: str) -> tuple[Advice, list[Case]]:
    """When to choose it, so as to gain the most; and the cases that that covers."""
    words: list[str] = []
    for _ in range(MOST_TESTS):
        fewer = [(test, [case for case in cases if holds(case.moment)]) for test, holds in _tests(cases)]
        test, left = max(fewer, key=lambda tried: _gain(tried[1], choose), default=("", []))
        if _gain(left, choose) <= max(0, WORTH_A_TEST * _gain(cases, choose)):
            break
        words, cases = [*words, test], left
    when = " and ".join(words) or "Always"
    question = max(cases, key=lambda case: case.times).moment.question
    return _advice(cases, f"{when}, when asked as in “{question}”" if question else when, choose), cases


def rules_of_thumb(cases: Sequence[Case]) -> list[Advice]:
    """The first that fits is the one to follow."""
    alike = defaultdict[tuple[str, str, str], list[Case]](list)
    for case in cases:
        if case.times > RARE:
            alike[case.moment.who, case.moment.why, case.usual].append(case)

    def best_of(group: list[Case]) -> tuple[float, Advice | None, list[Case]]:
        found = [
            _rule([case for case in group if choose in case.gains], choose)
            for choose in dict.fromkeys(case.best for case in group if case.best != case.usual)
        ]
        weighed = [(advice.gain * advice.times, advice, covered) for advice, covered in found]
        return max(weighed, key=lambda rule: rule[0], default=(0, None, []))

    best, rules, least = {key: best_of(group) for key, group in alike.items()}, list[Advice](), 0.0
    while best and len(rules) < MOST_RULES:
        key = max(best, key=lambda key: best[key][0])
        weight, advice, covered = best[key]
        if not advice or weight <= least:
            break
        rules.append(advice)
        least, taken = max(least, WORTH_A_RULE * weight), set(map(id, covered))
        alike[key] = [case for case in alike[key] if id(case) not in taken]
        best[key] = best_of(alike[key])
    return rules
