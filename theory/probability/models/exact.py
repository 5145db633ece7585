"""The value of a term in one small model, with certainty."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from flint import fmpq

from ....formulas.terms import Formula, Term
from ...kernel.trusted.budget import Budget
from ...kernel.trusted.evaluate import Evaluation, Number, Unsure
from ...kernel.trusted.ratio import exact
from ..setting import Setting
from .model import History, LetterAt, SmallModel
from .named import NamedRule, whole

Result = TypeVar("Result")
Drawn: TypeAlias = dict[Hashable, Any]


class ExactModel(Evaluation):
    """Values as fractions or Arb balls. The outcomes are split on a source only when it is read."""

    def __init__(self, setting: Setting, model: SmallModel, budget: Budget) -> None:
        super().__init__({}, budget)
        self.setting, self.model = setting, model
        self._places = {member: (law, k) for law in model.laws for k, member in enumerate(law.members)}
        self._means: dict[Hashable, Number] = {}
        self._rule = setting.policy and NamedRule(setting.policy, model, budget)
        self._own = {name: count for name, count in setting.bandit_letters.items() if name not in ("K", "T")}
        self.out_of_range: LetterAt | None = None  # the latest of the bandit's letters to be read there
        self._drawn: Drawn = {}
        self._chance: Number = fmpq(1)
        self._waiting: list[tuple[Drawn, Number]] | None = None

    def outcomes(self, read: Callable[[], Result]) -> Iterator[tuple[Number, Result, Drawn]]:
        """Each way in which the reading can go: its chance, which is positive, its result and its draws."""
        waiting: list[tuple[Drawn, Number]] = [({}, fmpq(1))]
        while waiting:
            outer = self._drawn, self._chance, self._waiting
            (self._drawn, self._chance), self._waiting = waiting.pop(), waiting
            try:
                result = read()
                outcome = self._chance, result, self._drawn
            finally:
                self._drawn, self._chance, self._waiting = outer
            yield outcome

    def always(self, formula: Formula) -> bool:
        """Whether the formula holds on every outcome."""
        if formula.op == "and":
            return all(map(self.always, formula.args))
        if formula.op == "forall" and not any(map(self.setting.varies, formula.args[:2])):
            return all(self._each(formula, self._limits(formula), self.always))
        return all(holds for _, holds, _ in self.outcomes(lambda: self.holds(formula)))

    def value(self, term: Term) -> Number:
        if term.op == "E":
            key = term, *((name, index) for name, index in self.scope.items() if name in term.free)
            if key not in self._means:
                parts = self.outcomes(lambda: self.value(term.args[0]))
                self._means[key] = sum((chance * value for chance, value, _ in parts), fmpq(0))
            return self._means[key]
        if term.op == "at" or (term.op == "var" and term.name not in self.scope):
            self.budget.spend(1)
            return self.letter(term.name, *(whole(self.value(index)) for index in term.args))
        return super().value(term)

    def letter(self, name: str, *indices: int) -> Number:
        if name in self._own:
            return self._of_the_bandit(name, indices)
        member = LetterAt(name, indices)
        if member in self._places:
            law, place = self._places[member]
            return exact(self._draw(law.members, lambda: [(exact(p), row) for p, row in law.outcomes])[place])
        if member in self.model.constants:
            return exact(self.model.constants[member])
        raise Unsure

    def _draw(self, source: Hashable, law: Callable[[], Sequence[tuple[Number, Result]]]) -> Result:
        """The source's value on this outcome. Its other values wait their turn."""
        if source not in self._drawn:
            if self._waiting is None:
                raise Unsure
            (chance, value), *others = law()
            self.budget.spend(1 + len(others))
            self._waiting += [({**self._drawn, source: x}, self._chance * p) for p, x in reversed(others)]
            self._drawn[source], self._chance = value, self._chance * chance
        return self._drawn[source]

    def _of_the_bandit(self, name: str, indices: tuple[int, ...]) -> Number:
        arms, horizon = range(1, len(self.model.arms) + 1), whole(self.letter("T"))
        match name, indices:
            case "mu", [a] if a in arms:
                return exact(sum((p * reward for p, reward in self.model.arms[a - 1]), Fraction(0)))
            case "a_star", []:
                return fmpq(max(arms, key=lambda a: self.letter("mu", a)))
            case "mu_star", []:
                return max(self.letter("mu", a) for a in arms)
            case "Delta", [a] if a in arms:
                return self.letter("mu_star") - self.letter("mu", a)
            case "X", [a, n] if a in arms and 1 <= n <= horizon:
                return exact(self._reward(a, n))
            case "Xbar", [a, n] if a in arms and 1 <= n <= horizon:
                self.budget.spend(n)
                return sum(exact(self._reward(a, k)) for k in range(1, n + 1)) / fmpq(n)
            case "I", [t] if 0 <= t < horizon:
                return fmpq(self._choice(self._history(t)))
            case "Y", [t] if 0 <= t < horizon:
                return exact(self._history(t + 1)[t][1])
            case "N", [t, a] if 0 <= t <= horizon and a in arms:
                return fmpq(sum(arm == a for arm, _ in self._history(t)))
            case "R", []:
                return sum(self.letter("Delta", a) * self.letter("N", horizon, a) for a in arms)
            case "Coin", [t] if self._rule and 0 <= t < horizon:
                return fmpq(self._coin(self._rule, t))
            case "Chance", [t, a] if self._rule and 0 <= t < horizon and a in arms:
                return self._rule.law(self._history(t))[a - 1][0]
            case "Draw", [t] if 0 <= t < horizon:
                return fmpq(self._drawn_arm(t))
            case _ if len(indices) == self._own[name]:
                self.out_of_range = LetterAt(name, indices)
                return fmpq(0)
            case _:
                raise Unsure

    def _reward(self, arm: int, count: int) -> Fraction:
        return self._draw(
            LetterAt("X", (arm, count)), lambda: [(exact(p), x) for p, x in self.model.arms[arm - 1]]
        )

    def _history(self, length: int) -> History:
        self.budget.spend(length)
        history: History = self._drawn.get("history", ())
        while len(history) < length:
            arm = self._choice(history)
            reward = self._reward(arm, 1 + sum(earlier == arm for earlier, _ in history))
            self._drawn["history"] = history = (*history, (arm, reward))
        return history[:length]

    def _choice(self, history: History) -> int:
        """The policy is shown the history and nothing else."""
        if (rule := self._rule) is None:
            return self.model.policy.choose(history)
        t = len(history)
        if self._coin(rule, t):
            return self._drawn_arm(t)
        return self._draw(LetterAt("I", (t,)), lambda: rule.law(history))

    def _coin(self, rule: NamedRule, t: int) -> int:
        return self._draw(LetterAt("Coin", (t,)), lambda: rule.coin(t))

    def _drawn_arm(self, t: int) -> int:
        count = len(self.model.arms)
        return self._draw(LetterAt("Draw", (t,)), lambda: [(fmpq(1, count), a + 1) for a in range(count)])
