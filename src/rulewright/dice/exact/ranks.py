"""The total of the dice at certain ranks of a hand, without listing the throws."""

from collections.abc import Sequence
from itertools import accumulate
from math import comb, lcm, prod

from rulewright.dice.counting import highest_of_like_dice
from rulewright.dice.exact.budget import adding, multiplying, spend
from rulewright.dice.exact.die import Worth
from rulewright.dice.exact.hands import Hand, kept_throws
from rulewright.dice.exact.packing import coefficients, pack, slot_width, spacing, unpacked, ways_of
from rulewright.dice.exact.sums import add_all, several
from rulewright.dice.exact.weights import FRACTION_COST, Ways, Weights, certain, either
from rulewright.dice.tree import Value

Sorts = Sequence[tuple[Weights, int]]


def extreme(sorts: Sorts, highest: bool) -> Weights:
    """The highest die, or else the lowest: all are within a value, but not within the one before."""
    bits = sum(die.bits * count for die, count in sorts)
    each = multiplying(bits, bits) + (150 if all(die.is_integral for die, _ in sorts) else 3 * FRACTION_COST)
    values = {value for die, _ in sorts for value in die.ways}
    spend(len(values) * len(sorts) * each)
    inward = sorted(values, reverse=not highest)
    within = [1] * len(inward)
    for die, count in sorts:
        running = accumulate([die.ways.get(value, 0) for value in inward])
        within = [others * ways**count for others, ways in zip(within, running, strict=True)]
    steps = zip(inward, within, [0, *within], strict=False)
    return Weights({value: ways - before for value, ways, before in steps if ways > before}, _whole(sorts))


def _whole(sorts: Sorts) -> int:
    return prod([die.whole**count for die, count in sorts])


def kept_total(hand: Hand, ranks: Sequence[int], worth: Worth) -> Weights:
    """What the dice at these ranks are worth together. Rank 0 is the lowest die."""
    sorts = list(hand)
    size, kept = sum([count for _, count in sorts]), len(ranks)
    if kept == 0:
        return certain(0)
    if kept == size:
        return add_all(several(count, worth(die) if worth else die) for die, count in sorts)
    from_top = size - ranks[0] <= ranks[-1] + 1
    # How far each kept die is from the nearer end.
    depths = [size - 1 - rank for rank in reversed(ranks)] if from_top else ranks
    at_one_end = depths[-1] == kept - 1
    if at_one_end and kept == 1:
        die = extreme(sorts, from_top)
        return worth(die) if worth else die
    if at_one_end and worth is None and len(sorts) == 1 and _is_plain(sorts[0][0]):
        return _of_plain_dice(sorts[0][0], size, kept, from_top)
    values = sorted({value for die, _ in sorts for value in die.ways}, reverse=from_top)
    spend(len(values) * 3000)
    worths = [worth(certain(value)) if worth else certain(value) for value in values]
    if not _Table.fits(worths):
        return _by_listing(hand, ranks, dict(zip(values, worths, strict=True)))
    table = _Table(sorts, values, worths, kept)
    if at_one_end and table.is_fixed and table.thresholds_cost() < table.faces_cost(depths[-1] + 1):
        return table.unpacked(table.by_thresholds())
    return table.unpacked(table.by_faces(depths))


def _is_plain(die: Weights) -> bool:
    return die.is_even and die.is_integral and max(die.ways) - min(die.ways) == len(die.ways) - 1


def _of_plain_dice(die: Weights, count: int, kept: int, highest: bool) -> Weights:
    low, sides, bits = min(die.ways), len(die.ways), count * die.bits
    spend(kept * kept * (600 + sides * (2 * adding(bits) + multiplying(bits, 2 * kept) // 2)))
    spend(2 * sides * multiplying(bits, bits))
    ways = highest_of_like_dice(count, sides, kept)
    total = Weights(ways_of(ways if highest else reversed(ways), kept * low), die.whole**count)
    return total.times(die.ways[low] ** count, 1)


def _by_listing(hand: Hand, ranks: Sequence[int], worths: dict[Value, Weights]) -> Weights:
    throws, whole = kept_throws(hand, ranks)
    spend(len(throws) * len(ranks) * 5000)
    return either(
        add_all(map(worths.__getitem__, values)).times(ways, whole) for values, ways in throws.items()
    )


class _Table:
    """A hand's faces from the kept end inward, with each face's worth as a packed polynomial."""

    @staticmethod
    def fits(worths: list[Weights]) -> bool:
        """Whether the worths are whole numbers, close enough together to pack."""
        amounts = {amount for worth in worths for amount in worth.ways}
        if not amounts or not all(worth.ways and worth.is_integral for worth in worths):
            return False
        low = min(amounts)
        return bool((max(amounts) - low) // spacing(amounts, low) <= 20 * len(amounts))

    def __init__(self, sorts: Sorts, values: list[Value], worths: list[Weights], kept: int) -> None:
        self.kept = kept
        self.counts = [count for _, count in sorts]
        self.masses = [die.mass for die, _ in sorts]
        self.weights = [[die.ways.get(value, 0) for die, _ in sorts] for value in values]
        amounts = {amount for worth in worths for amount in worth.ways}
        self.low = min(amounts)
        self.step = spacing(amounts, self.low)
        scale = lcm(*[worth.whole for worth in worths])
        self.is_fixed = scale == 1
        bits = sum(die.bits * count for die, count in sorts) + kept * scale.bit_length()
        self.span = (max(amounts) - self.low) // self.step + 1
        spend(multiplying(bits, bits) + 4 * kept * self.span * adding(bits))
        self.whole = _whole(sorts) * scale**kept
        self.width = slot_width(self.whole)
        self.shifts = [8 * self.width * ((min(worth.ways) - self.low) // self.step) for worth in worths]
        self.factors = [1 if self.is_fixed else self._packed(worth, scale) for worth in worths]

    def _packed(self, worth: Weights, scale: int) -> int:
        spend(self.span * adding(8 * self.width))
        ways: Ways = worth.times(scale // worth.whole, 1).ways
        return pack(coefficients(ways, min(ways), self.step), self.width)

    def unpacked(self, packed: int) -> Weights:
        return Weights(ways_of(unpacked(packed, self.width), self.kept * self.low, self.step), self.whole)

    def thresholds_cost(self) -> int:
        one = 8 * self.width * self.span
        products = self.kept * (1 + sum(self.counts) - max(self.counts))
        each = multiplying(one * self.kept // 3, one // 2) + 4 * adding(one * self.kept // 2)
        return len(self.weights) * products * each

    def by_thresholds(self) -> int:
        """For dice kept at one end: sum over the last kept face, and the number of dice beyond it.

        `before[a]` counts the throws with just `a` dice beyond this face, by those dice's worth. `after`
        is the same for the next face in, so their difference has enough dice on this face to fill up.
        """
        spend(self.thresholds_cost())
        kept, masses, beyond = self.kept, self.masses, [0] * len(self.counts)
        order = sorted(range(len(self.counts)), key=self.counts.__getitem__, reverse=True)
        before, total = [prod(map(pow, masses, self.counts))] + [0] * (kept - 1), 0
        for weights, shift in zip(self.weights, self.shifts, strict=True):
            masses = [mass - weight for mass, weight in zip(masses, weights, strict=True)]
            beyond = [packed + (weight << shift) for packed, weight in zip(beyond, weights, strict=True)]
            after = _first_terms([(masses[sort], beyond[sort], self.counts[sort]) for sort in order], kept)
            for above in range(kept):
                total += (before[above] - after[above]) << shift * (kept - above)
            before = after
        return total

    def faces_cost(self, depth: int) -> int:
        states = prod([min(count + 1, depth) for count in self.counts])
        moves = sum([min(count, depth // 2) + 2 for count in self.counts])
        size = 8 * self.width * self.span * self.kept // 2
        return (
            len(self.weights) * states * moves * (300 + 2 * adding(size) + multiplying(size, 4 * self.width))
        )

    def by_faces(self, depths: Sequence[int]) -> int:
        """For any ranks: give out the faces one by one, to some of the dice of each sort still waiting."""
        size, depth = sum(self.counts), depths[-1] + 1
        wanted = set(depths)
        kept_among = [0, *accumulate(int(each in wanted) for each in range(depth))]
        states, masses, total = {tuple(self.counts): 1}, list(self.masses), 0
        for weights, shift, factor in zip(self.weights, self.shifts, self.factors, strict=True):
            spend(self.kept * multiplying(factor.bit_length() * self.kept, factor.bit_length()))
            powers = list(accumulate([factor] * self.kept, int.__mul__, initial=1))
            for sort, weight in enumerate(weights):
                if not weight:
                    continue
                masses[sort] -= weight
                following = dict(states)
                for waiting, packed in states.items():
                    placed, left = size - sum(waiting), waiting[sort]
                    moves, bits = min(left + 1, depth - placed), packed.bit_length() + shift
                    spend(
                        moves
                        * (600 + 2 * adding(bits) + multiplying(bits, 8 * self.width + factor.bit_length()))
                    )
                    ways, unfinished = 1, masses[sort] ** left
                    for taken in range(1, moves):
                        ways = ways * weight * (left - taken + 1) // taken
                        unfinished += ways * masses[sort] ** (left - taken)
                        gained = kept_among[placed + taken] - kept_among[placed]
                        state = (*waiting[:sort], left - taken, *waiting[sort + 1 :])
                        following[state] = following.get(state, 0) + (
                            packed * (ways * powers[gained]) << shift * gained
                        )
                    # Once the last kept rank is filled, the other dice may show anything further in.
                    if finishing := (masses[sort] + weight) ** left - unfinished:
                        others = prod(pow(masses[n], waiting[n]) for n in range(len(masses)) if n != sort)
                        gained = self.kept - kept_among[placed]
                        total += packed * (finishing * others * powers[gained]) << shift * gained
                states = following
        return total


def _first_terms(factors: list[tuple[int, int, int]], length: int) -> list[int]:
    """The first coefficients in y of the product of (a + b * y)^n, over each (a, b, n)."""
    (a, b, n), *others = factors
    terms, power = [a**n], 1
    for k in range(1, length):
        power = power * b if k <= n else 0
        terms.append(power and comb(n, k) * a ** (n - k) * power)
    for a, b, n in others:
        if not b:
            scale = a**n
            terms = [term * scale for term in terms]
            continue
        for _ in range(n):
            lower = 0
            for k, term in enumerate(terms):
                terms[k] = term * a + lower * b
                lower = term
    return terms
