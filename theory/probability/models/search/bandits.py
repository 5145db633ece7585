"""Small bandits, under a named policy or under the policy that does a claim the most harm."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from .....formulas.chance import has_means
from .....formulas.terms import OPPOSITE, Formula, Term, free, walk
from ....kernel.trusted.budget import Budget, GiveUp
from ...setting import BANDIT_RANDOM, COINS
from ..model import OF_THE_RUN, History, LetterAt, ShortPolicy, SmallModel
from .arrays import ENTRIES_PER_UNIT, OPERATIONS, Candidates, along
from .blueprints import Blueprint
from .genes import Array, Gene, Population, as_fraction
from .trees import MOST_LEAVES, Path, grow

SHORT = 8  # up to this many rewards in the table, a witness's policy lists whole histories


class Bandits(Candidates):
    """Source 0 is the run. Each reward that some run leaves unseen is a source, as are each time's coins."""

    def __init__(
        self, blueprint: Blueprint, population: Population, budget: Budget, stated: Sequence[Formula]
    ) -> None:
        super().__init__(blueprint, population, budget)
        self.arms, self.horizon = range(1, len(blueprint.rewards) + 1), int(blueprint.values["T"])
        policy = self.setting.policy
        constants = tuple((x, blueprint.values[x]) for x in ("K", "T", *policy.parameters)) if policy else ()
        plays = not OF_THE_RUN.union(COINS if policy else ()).isdisjoint(free(*stated))
        ordered = bool(policy) or len(self.arms) * self.horizon <= SHORT or not self._reads_the_end(stated)
        if (
            tree := grow(blueprint.rewards, self.horizon if plays else 0, policy, constants, ordered)
        ) is None:
            budget.spend(MOST_LEAVES)
            raise GiveUp
        budget.spend(sum(map(len, tree.paths)))
        self.tree, self.is_free = tree, plays and policy is None
        self._cells: list[LetterAt] = []
        self._run: Array | None = None
        self._worth: list[Array] = []
        """For each time, path, arm and candidate, what the policy thinks of that pull."""
        self._shuffle()

    def _reads_the_end(self, stated: Sequence[Formula]) -> bool:
        """Whether the formulas read only each arm's final count and total, so that no order matters."""
        for part in walk(*stated):
            if part.op == "at" and part.name in BANDIT_RANDOM:
                count = part.args[1] if part.name == "Xbar" else part
                if count.name != "N" or count.args[1] != part.args[part.name == "N"]:
                    return False
                if count.args[0].op != "var" or self.blueprint.values.get(count.args[0].name) != self.horizon:
                    return False
        return True

    def forget(self) -> None:
        super().forget()
        self._run = None

    def _chance(self, arm: int) -> Array:
        """The chance of the arm's higher reward."""
        low, high = self.blueprint.rewards[arm - 1]
        return self.population[Gene("chance", arm)] if low < high else np.zeros(self.population.size)

    def _mean(self, arm: int) -> Array:
        low, high = map(float, self.blueprint.rewards[arm - 1])
        return low + (high - low) * self._chance(arm)

    def random(self, name: str, indices: Sequence[Array]) -> Array | None:
        if name not in self.setting.bandit_letters:
            return None
        if name == "Xbar" and indices[0].ndim == 0 and indices[0] in self.arms and indices[1].ndim == 2:
            arm, counts = int(indices[0]), indices[1]
            if np.all((counts >= 0) & (counts <= self.tree.pulls[:, -1, arm - 1, None]) & (counts % 1 == 0)):
                return self._seen_mean(arm, counts)
        return self.pick(indices, partial(self._member, name))

    def _seen_mean(self, arm: int, counts: Array) -> Array:
        """The mean of an arm's first rewards, all of which the run has seen."""
        if not self.tree.ordered and np.any(counts != self.tree.pulls[:, -1, arm - 1, None]):
            raise GiveUp
        paid = self.tree.paid[:, arm - 1]
        totals = np.where(paid < 0, 0, np.array(self.blueprint.rewards[arm - 1], float)[paid]).cumsum(axis=1)
        return np.take_along_axis(totals, counts.astype(int), axis=1) / np.maximum(counts, 1)

    def _member(self, name: str, *at: int) -> Array:
        tree, arms, horizon = self.tree, self.arms, self.horizon
        if not tree.ordered and name in BANDIT_RANDOM and name != "R" and (name, at[0]) != ("N", horizon):
            raise GiveUp
        match name, at:
            case "mu", [a] if a in arms:
                return self._mean(a)
            case "mu_star", []:
                return reduce(np.maximum, map(self._mean, arms))
            case "a_star", []:
                return np.argmax([self._mean(a) for a in arms], axis=0) + 1.0
            case "Delta", [a] if a in arms:
                return self._member("mu_star") - self._mean(a)
            case "X", [a, n] if a in arms and 1 <= n <= horizon:
                return self._reward(a, n)
            case "Xbar", [a, n] if a in arms and 1 <= n <= horizon:
                return reduce(partial(self.apply, np.add), (self._reward(a, k + 1) for k in range(n))) / n
            case "I", [t] if 0 <= t < horizon:
                return tree.arms[:, t, None] + 1.0
            case "Y", [t] if 0 <= t < horizon:
                return np.array([[float(self.blueprint.rewards[p[t][0]][p[t][1]])] for p in tree.paths[-1]])
            case "N", [t, a] if 0 <= t <= horizon and a in arms:
                return tree.pulls[:, t, a - 1, None] * 1.0
            case "Coin", [t] if 0 <= t < horizon:
                return along(self._source(LetterAt("Coin", (t,))), np.eye(1 + len(arms))[0])
            case "Draw", [t] if 0 <= t < horizon:
                drawn = along(self._source(LetterAt("Coin", (t,))), np.arange(1.0 + len(arms)))
                return self.where(drawn > 0, drawn, self._member("I", t))
            case "Chance", [t, a] if 0 <= t < horizon and a in arms:
                return tree.chances_along(t)[:, a - 1, None]
            case "R", []:
                return self.apply(np.asarray, tree.pulls[:, -1] @ [self._member("Delta", a) for a in arms])
            case _:
                return np.array(0.0)

    def _reward(self, arm: int, count: int) -> Array:
        rewards = np.array(self.blueprint.rewards[arm - 1], float)
        paid = self.tree.paid[:, arm - 1, min(count, self.tree.paid.shape[-1] - 1), None]
        if np.all(paid >= 0) or rewards[0] == rewards[1]:
            return rewards[paid]
        return self.where(paid < 0, along(self._source(LetterAt("X", (arm, count))), rewards), rewards[paid])

    def _source(self, cell: LetterAt) -> int:
        if cell not in self._cells:
            self._cells.append(cell)
        return 1 + self._cells.index(cell)

    def weights(self, source: int) -> Array:
        if source and self._cells[source - 1].name == "Coin":  # the run explored, or else Draw is free
            explored = self.tree.explored(self._cells[source - 1].indices[0])
            faces = np.array([explored, *[(1 - explored) / len(self.arms)] * len(self.arms)])
            return faces.reshape(len(faces), *[1] * (source - 1), -1, 1)
        if source:
            chance = self._chance(self._cells[source - 1].indices[0])
            return along(source, [1 - chance, chance])
        chances = [self._chance(arm) for arm in self.arms]
        if self._run is None:
            self._run = np.ones((1, self.population.size))
            for t, children in enumerate(self.tree.children):
                after = np.zeros((len(self.tree.paths[t + 1]) + 1, self.population.size))
                self.budget.spend(len(chances) * (8 + 4 * after.size // ENTRIES_PER_UNIT))
                chosen = self._worth[t].argmax(axis=1) if self.is_free else None
                for arm, chance in enumerate(chances):
                    pulled = self._run * (
                        self.tree.chances[t][:, arm, None] if chosen is None else chosen == arm
                    )
                    after[children[:, arm, 0]] += pulled * (1 - chance)
                    after[children[:, arm, 1]] += pulled * chance
                self._run = after[:-1]
        return self._run

    def spans(self, name: str) -> Iterator[Array]:
        for arm, (low, high) in enumerate(self.blueprint.rewards if name == "X" else (), 1):
            yield float(high - low) * (self._chance(arm) % 1 > 0)

    def breed(self, fitness: Array) -> None:
        parents, before = self.population.breed(fitness), self._worth
        self._shuffle()
        self._worth = [
            np.where(parents < 0, new, old[..., parents])
            for old, new in zip(before, self._worth, strict=True)
        ]

    def _shuffle(self) -> None:
        """Give each candidate a policy by chance. Most heed only the first pull, the latest or none."""
        rng, size = self.population.rng, self.population.size
        heeds, habits = rng.integers(4, size=size), rng.random((1 + 2 * len(self.arms), len(self.arms), size))
        self._worth = []
        for cues in self.tree.cues if self.is_free else ():
            first, latest = habits[cues]
            choices = [habits[:1], first, latest, rng.random(first.shape)]
            self._worth.append(np.choose(heeds, choices))
        self.budget.spend(sum(4 + 4 * each.size // ENTRIES_PER_UNIT for each in self._worth))
        self.forget()

    def plan(self, claim: Formula) -> None:
        """Give each candidate the policy that, to first order, breaks the claim most: backward induction."""
        ahead = np.nan_to_num(self._harm(claim), posinf=0, neginf=0) + np.zeros(
            (len(self.tree.arms), self.population.size)
        )
        chances = np.array([self._chance(arm) for arm in self.arms])
        for t, children in reversed(list(enumerate(self.tree.children))):
            self._worth[t] = ahead[children[..., 0]] * (1 - chances) + ahead[children[..., 1]] * chances
            self.budget.spend(6 + 6 * self._worth[t].size // ENTRIES_PER_UNIT)
            ahead = self._worth[t].max(axis=1)
        self.forget()

    def _harm(self, claim: Formula) -> Array:
        """How much each run does towards breaking the claim."""
        if self.setting.varies(claim):
            return self.mean(np.nan_to_num(1 - self.holds(claim), nan=1), keep=1)
        if claim.op == "=>":
            return self._harm(claim.args[1])
        if claim.op in ("and", "forall"):
            rng = self.population.rng
            parts = (
                map(self._harm, claim.args)
                if claim.op == "and"
                else (self._harm(claim.args[2]) for _ in self.each(claim))
            )
            harm = np.array(0.0)
            for seen, part in enumerate(parts, 1):
                harm = np.where(rng.random(self.population.size) * seen < 1, part, harm)
            return harm
        if claim.op not in OPPOSITE:
            return np.array(0.0)
        either = self.population.rng.choice([-1.0, 1.0], self.population.size)
        sign = 1.0 if "<" in claim.op else -1.0 if ">" in claim.op else either
        return sign * self._tangent(claim.args[0] - claim.args[1])

    def _tangent(self, term: Term) -> Array:
        """A value for each run, whose mean moves with the policy as the term does."""
        if term.op == "E":
            return self.mean(self.value(term.args[0]), keep=1)
        total = np.array(0.0)
        if term.op == "sum":
            for _ in self.each(term):
                total = total + self._tangent(term.args[2])
        elif term.op in OPERATIONS:
            values, operation = [self.value(arg) for arg in term.args], OPERATIONS[term.op]
            for k, arg in enumerate(term.args):
                if has_means(arg):
                    slope = (
                        operation(*values[:k], values[k] + 1e-6, *values[k + 1 :]) - operation(*values)
                    ) / 1e-6
                    total = total + self.apply(np.multiply, np.round(slope, 4), self._tangent(arg))
        return total

    def model(self, candidate: int) -> SmallModel:
        chances = [as_fraction(self._chance(arm)[candidate]) for arm in self.arms]
        laws = tuple(
            tuple((p, reward) for p, reward in ((1 - chance, low), (chance, high)) if p)
            for chance, (low, high) in zip(chances, self.blueprint.rewards, strict=True)
        )
        model = SmallModel(self.constants_of(candidate), arms=laws)
        return replace(model, policy=self._policy(candidate)) if self.is_free else model

    def _policy(self, candidate: int) -> ShortPolicy:
        """The candidate's choices after each possible history. It keeps its arm where that is as good."""

        def history(path: Path) -> History:
            return tuple((arm + 1, self.blueprint.rewards[arm][high]) for arm, high in path)

        first = int(self._worth[0][0, :, candidate].argmax())
        reached, switches = {(0, first)}, dict[tuple[int, History], int]()
        for t, children in enumerate(self.tree.children):
            before, reached = sorted(reached), set[tuple[int, int]]()
            for place, latest in before:
                worth = self._worth[t][place, :, candidate]
                arm = latest if worth[latest] >= worth.max() - 1e-13 else int(worth.argmax())
                if arm != latest:
                    switches[latest + 1, history(self.tree.paths[t][place])] = arm + 1
                chance = self._chance(arm + 1)[candidate]
                reached |= {(int(children[place, arm, high]), arm) for high in (0, 1) if chance != 1 - high}
        return ShortPolicy(first + 1, switches, self.tree.ordered)
