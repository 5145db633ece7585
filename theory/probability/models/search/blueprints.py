"""What all the candidates of one population share: the whole numbers, and the shape of the space."""

import random
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from .....formulas.terms import Formula, conjuncts, free, num, walk
from ....kernel.trusted.budget import Budget, Exhausted
from ....kernel.trusted.evaluate import Evaluation, Undefined, Unsure
from ...setting import BANDIT_CONSTANTS, Setting
from ..model import LetterAt

PARAMETERS = [Fraction(x) for x in ("1/2", "1/10", "1", "2", "9/10", "1/20", "0", "3", "5", "1/100", "10")]
MOST_OPTIONS, MOST_ARMS = 40, 200


def _pairs(*pairs: tuple[float, float]) -> list[tuple[Fraction, Fraction]]:
    return [(Fraction(low), Fraction(high)) for low, high in pairs]


BERNOULLI, *UNIT_REWARDS = _pairs((0, 1), (0, 0.5), (0.5, 1), (0.25, 0.75))
WIDE_REWARDS = _pairs((-1, 1), (0, 2), (-2, -1), (0, 10), (2, 3))
CERTAIN = _pairs((0, 0), (1, 1))
FEW_REWARDS = 8  # with more, some arms always pay the same, so that the histories stay few


@dataclass(frozen=True)
class Blueprint:
    setting: Setting
    values: Mapping[str, Fraction]
    """The constants that are whole numbers or parameters of the policy."""
    sides: int
    """How many values an independent variable takes."""
    shared: int
    """How many values the source takes that the other random letters share."""
    alike: bool
    """Whether the members of a family have the same numbers."""
    parities: bool
    """Whether independent variables are parities of two fair coins, and so only pairwise independent."""
    rewards: tuple[tuple[Fraction, Fraction], ...]
    """Each arm's two rewards."""

    def label(self, member: LetterAt) -> Hashable:
        return member.name if self.alike else member


class Blueprints:
    """Draws blueprints whose whole numbers meet the assumptions that speak of nothing else."""

    def __init__(self, setting: Setting, formulas: Sequence[Formula], rng: random.Random) -> None:
        self.setting, self.rng = setting, rng
        stated = (*setting.assumptions, *formulas)
        parts, names = list(walk(*stated)), free(*stated)
        self.parameters = setting.parameters
        own = setting.random | set(BANDIT_CONSTANTS if setting.bandit else ())
        whole = sorted({x.name for x in parts if x.op == "var"} & names & setting.integers - own)
        self.names = list(dict.fromkeys((*("KT" if setting.bandit else ""), *self.parameters, *whole)))
        self.numerals = sorted({x.value for x in parts if x.op == "num"})
        self.facts = [part for each in setting.assumptions for part in conjuncts(each)]
        self._allowed: dict[Hashable, bool] = {}

    def draw(self, size: int, plain: bool) -> Blueprint | None:
        """One whose whole numbers reach about `size`. A plain one has two-point laws, and 2 ≤ K ≤ T."""
        rng, values = self.rng, dict[str, Fraction]()
        for name in self.names:
            if not (options := self._options(name, values, size, plain)):
                return None
            ends = [options[-1]] * 4 if name == "T" else [options[0], options[-1], options[-1]]
            values[name] = rng.choice([*ends, rng.choice(options), rng.choice(options)])
        odd = not plain and rng.random() < 0.4
        return Blueprint(
            self.setting,
            values,
            sides=3 if odd and rng.random() < 0.5 else 2,
            shared=2 if plain else rng.choice((2, 3, 3, 4)),
            alike=rng.random() < 0.4,
            parities=odd and len(self.setting.independent) > 1,
            rewards=self._rewards(int(values["K"]), int(values["T"]), odd) if self.setting.bandit else (),
        )

    def _rewards(self, arms: int, horizon: int, odd: bool) -> tuple[tuple[Fraction, Fraction], ...]:
        pairs = [BERNOULLI, *(UNIT_REWARDS if odd else ())]
        if "X" in self.setting.subgaussian:
            pairs += WIDE_REWARDS
        if "X" in self.setting.integers:
            pairs = [(low, high) for low, high in pairs if low.denominator == high.denominator == 1]
        rng, size = self.rng, arms * horizon
        varied = arms if size <= FEW_REWARDS else rng.choice((1, 1, 2)) if size < 4 * FEW_REWARDS else 0
        chosen = [rng.choice(pairs if arm < varied else CERTAIN) for arm in range(arms)]
        return tuple(rng.sample(chosen, arms))

    def _options(self, name: str, values: Mapping[str, Fraction], size: int, plain: bool) -> list[Fraction]:
        """The small values that the letter may take, or failing those the least large one."""

        def allowed(numbers: Iterable[Fraction | int]) -> Iterator[Fraction]:
            return (x for x in map(Fraction, numbers) if self._allows({**values, name: x}, name))

        if name in self.parameters:
            return [x for x in allowed((*PARAMETERS, *self.numerals)) if x in self.parameters[name]]
        corner = not plain and self.rng.random() < 0.15
        small = range(-2 * corner, min(max([size, *map(int, values.values())]), MOST_OPTIONS) + 1)
        near = (x + step for x in (*self.numerals, *values.values()) for step in (-1, 0, 1))
        large = sorted({*range(size, 13), 20, 50, 100, 1000, 10**4, 10**6, *map(int, near)})
        if self.setting.bandit and name in ("K", "T"):
            least = 1 if corner and not self.setting.policy else int(values.get("K", 2))
            most = size if name == "T" else 2 + (not plain and size <= 4 and self.rng.random() < 0.5)
            small, large = (
                range(least, most + 1),
                [x for x in large if least <= x and (name == "T" or x <= MOST_ARMS)],
            )
        return list(allowed(small)) or list(islice(allowed(large), 1))

    def _allows(self, values: Mapping[str, Fraction], name: str) -> bool:
        for fact in self.facts:
            if name in fact.free and fact.free <= values.keys():
                key = fact, *(values[letter] for letter in sorted(fact.free))
                if key not in self._allowed:
                    self._allowed[key] = False
                    with suppress(Undefined, Unsure, Exhausted):
                        point = {letter: num(values[letter]) for letter in fact.free}
                        self._allowed[key] = Evaluation(point, Budget(2000)).holds(fact)
                if not self._allowed[key]:
                    return False
        return True
