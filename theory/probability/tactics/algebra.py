"""The algebra kernel, shown only those facts of a bandit that bear on the goal."""

from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from ....formulas.terms import ONE, OPPOSITE, Formula, Term, build, conjuncts, free, instance, num
from ...kernel.tactics.base import Lemmas
from ...kernel.tactics.events import has_an_event
from ...kernel.tactics.hints import Hint
from ...kernel.tactics.instances import instantiate
from ...kernel.tactics.methods import termwise
from ...kernel.tactics.prover import Prover
from ...kernel.tactics.refinement import GLANCE, NORMAL_FORM, Effort, refine
from ...kernel.tactics.relevance import connected, plain_facts
from ...kernel.tactics.summation import series_in
from ...kernel.trusted import rules, sums
from ...kernel.trusted.budget import Budget, GiveUp
from ...kernel.trusted.goals import Goal, obligations
from ...kernel.trusted.ledger import comparisons
from ..trusted.scope import Scope

# A definition is tried only if the goal has a letter from each group that it reads. Other facts always are.
DEFINITIONS = {
    "average": ("Xbar", "X"),
    "unpulled": ("Xbar",),
    "start": ("N",),
    "counts": ("N",),
    "tally": ("N", "I"),
    "total": ("N",),
    "paid": ("Y", "X"),
    "regret": ("R", "I Delta"),
    "decomposition": ("R", "N"),
    "one-arm": ("R", "N"),
    "warm": ("I N R",),
    "even": ("N Xbar",),
    "rule": ("I", "Xbar"),
    "kept": ("I",),
    "dropped": ("I", "Xbar"),
    "weights": ("Chance", "Y"),
    "explores": ("I", "Coin Draw"),
}
# These are shown at once, if the claim has their letters.
EAGER = ("average", "paid", "regret", "decomposition", "explores")
AT_ONCE = Effort(rounds=2, attempts=2)
A_GLANCE, A_TRY, A_SEARCH = 500_000, 2_000_000, 6_000_000


class Algebra:
    def __init__(self, budget: Budget) -> None:
        self.budget, self.prover = budget, Prover(budget)
        self.ledger = self.prover.ledger
        self.background: dict[Formula, str] = {}  # the bandit's facts, encoded, with their names
        self.pinned: frozenset[str] = frozenset()  # those that the author named
        self._brief = False

    def is_own(self, fact: Formula) -> bool:
        """Whether the author stated the encoded fact, or named it."""
        return self.background.get(fact, "") in ("", *self.pinned)

    def _selections(self, goal: Goal) -> list[Goal]:
        """The goal without the bandit's definitions, and then with those that may help."""
        own = [fact for fact in goal.facts if self.is_own(fact)]
        letters = free(goal.claim, *own)

        def selection(defining: bool) -> Goal:
            def is_shown(fact: Formula) -> bool:
                groups = DEFINITIONS.get(name := self.background.get(fact, ""))
                if groups is None or name in self.pinned:
                    return True
                present = letters if defining else goal.claim.free if name in EAGER else frozenset[str]()
                needed = (group for group in map(str.split, groups) if fact.free.intersection(group))
                return all(map(present.intersection, needed))

            return Goal(tuple(filter(is_shown, goal.facts)), goal.claim, goal.integers)

        return list(dict.fromkeys((selection(False), selection(True))))

    def _within(self, work: int, attempt: Callable[[Goal], bool], goal: Goal) -> bool:
        with self.budget.at_most(work), suppress(GiveUp):
            return attempt(goal)
        return False

    def at_once(self, goal: Goal) -> bool:
        """Ask the solver once, with every fact that has no range. This settles what is plain but long."""

        def attempt(goal: Goal) -> bool:
            if goal.claim.op in ("and", "=>"):
                return self.prover.apply(
                    goal, rules.introduction, by=lambda x: attempt(x) or self.prover.glance(x)
                )
            facts = [fact for fact in connected(goal.claim, plain_facts(goal)) if self._is_usable(goal, fact)]
            guide = partial(refine, effort=AT_ONCE, observe=lambda _: None)
            return self.ledger.solve(goal, facts, self.prover.routine, guide)

        return self._within(A_GLANCE, attempt, self._selections(goal)[0])

    def _is_usable(self, goal: Goal, fact: Formula) -> bool:
        return fact.op in OPPOSITE or all(self.prover.tactics.defined(goal, x) for x in comparisons(fact))

    def glance(self, goal: Goal) -> bool:
        """For a guess that is often false."""
        return self._within(A_GLANCE, self.prover.glance, self._selections(goal)[0])

    def routine(self, goal: Goal) -> bool:
        if self.prover.recall(goal):
            return True
        selections = self._selections(goal)
        attempts: list[Callable[[Goal], bool]] = [partial(self.prover.prove, depth=0)]
        if goal.claim.op in OPPOSITE and _share_a_range(*goal.claim.args):
            if self._within(A_GLANCE // 5, partial(self.prover.tactics.solve, effort=GLANCE), selections[0]):
                return True
            attempts.insert(0, self._term_by_term)
        work = A_SEARCH if has_an_event(goal) else A_TRY
        return any(self._within(work, attempt, each) for attempt in attempts for each in selections)

    def _term_by_term(self, goal: Goal) -> bool:
        def each(term: Goal) -> bool:
            if term.claim.op == "forall":
                return self.prover.apply(term, rules.introduction, by=each)
            if series_in(term.claim) and term.claim.op in OPPOSITE:
                lemmas = Lemmas(self.prover.tactics, term)
                instantiate(lemmas, [term.claim])
                if lemmas.finish(partial(self.prover.tactics.solve, effort=GLANCE)) or self._term_by_term(
                    term
                ):
                    return True
            return self.prover.routine(term)

        return self.prover.tactics.defined(goal, goal.claim) and termwise(self.prover.tactics, goal, each)

    def premise(self, goal: Goal) -> bool:
        return self.prover.recall(goal) or (self.glance(goal) if self._brief else self.side(goal))

    @contextmanager
    def briefly(self) -> Generator[None]:
        """Give only a glance to what the trusted code asks, where it is guessing too."""
        before, self._brief = self._brief, True
        try:
            yield
        finally:
            self._brief = before

    def side(self, goal: Goal) -> bool:
        """For the premise of a rule, which is usually true."""
        return self.routine(goal) or self._within(
            A_TRY, partial(self.prover.prove, depth=1), self._selections(goal)[0]
        )

    def search(self, goal: Goal, hints: Sequence[Hint] = ()) -> bool:
        if not hints and self.routine(goal):
            return True
        attempt = partial(self.prover.prove, hints=hints)
        return any(self._within(A_SEARCH, attempt, each) for each in reversed(self._selections(goal)))

    def from_only(self, scope: Scope, claim: Formula, *facts: Formula) -> bool:
        """Deduce a claim that needs, of all that is known about means, only these facts."""
        wanted = {scope.encode(part) for fact in facts for part in conjuncts(fact)}

        def attempt(goal: Goal) -> bool:
            kept = (fact for fact in goal.facts if fact in wanted or not has_encoded_means(fact))
            small = Goal(tuple(kept), goal.claim, goal.integers)
            return self.at_once(small) or self.routine(small)

        return scope.deduce(claim, attempt) or scope.deduce(claim, self.routine)

    def by_form(self, goal: Goal) -> bool:
        """For an equation whose sides may have one normal form."""
        bare = Goal((), goal.claim, goal.integers)
        return self.prover.tactics.solve(goal if any(obligations(bare, goal.claim)) else bare, NORMAL_FORM)

    def specialise(self, scope: Scope, general: Formula, index: Term) -> Formula | None:
        special, args = instance(general, index), (scope.encode(general), scope.encode(index))

        in_range = self.glance if self._brief else self.routine

        def attempt(goal: Goal) -> bool:
            return self.prover.apply(goal, rules.specialisation, *args, by=in_range)

        return special if scope.deduce(special, attempt) else None

    def detach(self, scope: Scope, implication: Formula) -> Formula | None:
        def attempt(goal: Goal) -> bool:
            return self.prover.apply(goal, rules.modus_ponens, scope.encode(implication), by=self.routine)

        return implication.args[1] if scope.deduce(implication.args[1], attempt) else None

    def add_up(self, scope: Scope, op: str, total: Term, other: Term) -> Term | None:
        """Compare two sums whose terms compare so, and return the second, in closed form if it has one."""
        first, last, body = other.args
        closed = other if other.name in body.free else (last if first == ONE else last - first + 1) * body

        def attempt(goal: Goal) -> bool:
            ones = other.with_args(first, last, ONE)
            second = (num(-1), other) if closed == other else (-body, ones)
            law = sums.termwise(
                op, [(ONE, scope.encode(total)), (scope.encode(second[0]), scope.encode(second[1]))]
            )
            lemmas = Lemmas(self.prover.tactics, self._selections(goal)[0])
            return lemmas.by_law(law, "termwise comparison", self.routine) and lemmas.finish(
                partial(self.prover.tactics.solve, effort=GLANCE)
            )

        claim = build(op, total, closed)
        return closed if scope.deduce(claim, partial(self._within, A_TRY, attempt)) else None


def has_encoded_means(formula: Formula) -> bool:
    return any("'" in name for name in formula.free)


def _share_a_range(*sides: Term) -> bool:
    """Whether every sum on either side has one range, and each side has one."""
    ranges = [{total.args[:2] for total in series_in(side)} for side in sides]
    return len(ranges[0]) == 1 and ranges[0] == ranges[1]
