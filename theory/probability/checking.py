"""Check a proof line by line. Each line is a fact of the trusted scope, or the check stops there."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

from ...formulas.printer import text
from ...formulas.terms import FALSE, Formula, build, conjuncts
from ...runtime.errors import BadInput, unknown
from ..kernel.trusted.budget import Budget, Exhausted, GiveUp
from ..kernel.trusted.goals import Goal
from .library import BACKGROUND, library
from .reading import as_written, read_statement
from .script import ProofLine, Reference, at_line, chain_end, logical_lines, read_proof, wrapped
from .setting import Setting
from .tactics.algebra import Algebra
from .tactics.citing import Citation
from .tactics.comparisons import Advice
from .tactics.search import Search
from .tactics.tools import Tools
from .trusted import bandit, policies
from .trusted.grades import doubtful_means, grade
from .trusted.instances import Lemma
from .trusted.means import Grade
from .trusted.scope import Scope
from .wording import advice_on, method_of, readable

WORK = 40_000_000  # for each line
ALGEBRA = "algebra"  # as a reason
TOO_LARGE = (GiveUp, OverflowError, RecursionError)


@dataclass(frozen=True)
class CheckedLine:
    """`failure` says what was left and what to try, and is empty if the line holds."""

    line: ProofLine
    method: str = ""
    lemmas: tuple[str, ...] = ()
    failure: str = ""


@dataclass(frozen=True)
class CheckedProof:
    """The lines up to and including the first that fails.

    `hypotheses` are sentences on means whose existence the proof takes for granted.
    """

    lines: tuple[CheckedLine, ...]
    hypotheses: tuple[str, ...] = ()

    @property
    def proved(self) -> bool:
        return not self.lines[-1].failure

    @property
    def lemmas(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for line in self.lines for name in line.lemmas))


def check_proof(
    setting: Setting,
    proof: str,
    statement: Formula | str | None = None,
    lemmas: Mapping[str, Lemma] | None = None,
    built_in: Mapping[str, Lemma] | None = None,
) -> CheckedProof:
    """Prove each line of the proof, and then the statement, which comes last as line 0.

    A proof may cite `lemmas` and the library, which are taken as proved. It may not assume anything more.
    Nothing here looks for a witness, or checks that the assumptions can hold.
    """
    extended, lines = read_proof(setting, list(logical_lines(proof)))
    if added := [line for line in lines if line.kind == "assume"]:
        raise BadInput(f"Line {added[0].number}: a proof cannot assume more; add it to the assumptions.")
    if statement is not None:
        lines.append(ProofLine(0, "step", as_written(setting, statement), read_statement(setting, statement)))
    own = _letters(setting, lines[-1:] if statement is not None else [])
    if narrowed := sorted((extended.integers - setting.integers) & own):
        raise BadInput(f"A proof cannot make {narrowed[0]} an integer; declare that with the assumptions.")
    checker, checked = ProofChecker(extended, lemmas or {}, built_in), list[CheckedLine]()
    for line in lines:
        checked.append(checker.check(line))
        if checked[-1].failure:
            break
    return CheckedProof(tuple(checked), tuple(checker.hypotheses))


def _letters(setting: Setting, lines: Sequence[ProofLine]) -> frozenset[str]:
    stated = (*setting.assumptions, *setting.subgaussian.values(), *(line.formula for line in lines))
    return bandit.fixed_letters(setting).union(setting.random, *(each.free for each in stated))


class ProofChecker:
    def __init__(
        self,
        setting: Setting,
        lemmas: Mapping[str, Lemma],
        built_in: Mapping[str, Lemma] | None = None,
        work: int = WORK,
    ) -> None:
        self.setting, self.work, self.budget = setting, work, Budget(max(work, WORK))
        self.algebra = Algebra(self.budget)
        self.tools = Tools(self.algebra, library(setting) if built_in is None else built_in)
        self.search, self.root = Search(self.tools), Scope(setting, self.algebra.ledger, self.algebra.premise)
        self.lemmas = lemmas
        self.model: dict[str, Formula] = {}
        self.steps: dict[str, list[Formula]] = {}  # the facts under each label, the weightiest last
        self.hypotheses: dict[str, None] = {}
        self._proved: list[Formula] = []
        self._chain: Formula | None = None  # from the first side of the current chain to its last
        self._given: tuple[Formula, ...] | None = None  # the facts that every line may use

    def check(self, line: ProofLine) -> CheckedLine:
        if line.kind == "let":
            return CheckedLine(line, "definition")
        try:
            if self._given is None and (failure := self._begin()):
                return CheckedLine(line, failure=failure)
            self.budget.left = self.work
            return self._check(line)
        except Exhausted:
            return CheckedLine(
                line, failure=advice_on(line, self.search.left, "The search used up its budget.")
            )
        except TOO_LARGE:
            return CheckedLine(line, failure="Its numbers or expressions are too large.")

    def _begin(self) -> str:
        """Take in the bandit and the assumptions, or say why one of them may have no value."""
        for name, fact in bandit.model(self.setting).items():
            self.root.assume(fact)
            self._name(name, fact)
        waiting = list(self.setting.assumptions)
        while True:
            self._add_the_policy()
            doubts = {each: self._admit(each) for each in waiting}
            if not any(doubts.values()):
                break
            if all(doubts.values()):
                needs = _needs(doubts[waiting[0]])
                return f"Could not show that the assumption {text(waiting[0])} is defined{needs}."
            waiting = [each for each in waiting if doubts[each]]
        self._add_the_policy()
        for name, lemma in BACKGROUND.items() if self.setting.bandit else ():
            self._name(name, self.tools.lemma(self.root, lemma))
        self._note_means(self.root, *self.setting.assumptions)
        self._given, self.root.inferences = self.root.facts, []
        return ""

    def _admit(self, assumption: Formula) -> Goal | None:
        if (doubt := self.search.doubt(self.root, assumption)) is None:
            self.root.assume(assumption)
            self._bring_forward(assumption)
        return doubt

    def _bring_forward(self, fact: Formula) -> None:
        """A fact of the bandit that the author states is shown to every later step."""
        for part in conjuncts(fact):
            self.algebra.background.pop(self.root.encode(part), None)

    def _add_the_policy(self) -> None:
        if (policy := self.setting.policy) and policy.rule:
            known = policies.choices(policy.rule)
            for name in (name for name in known.facts if name not in self.model):
                self._name(name, self.root.infer(policies.fact, known, name))

    def _name(self, name: str, fact: Formula | None) -> None:
        if fact:
            self.model[name] = fact
            self.algebra.background |= {self.root.encode(part): name for part in conjuncts(fact)}

    def _check(self, line: ProofLine) -> CheckedLine:
        claim = line.formula
        if line.kind == "assume":
            if doubt := self._admit(claim):
                return CheckedLine(line, failure=f"Could not show that it is defined{_needs(doubt)}.")
            self.setting = replace(self.setting, assumptions=(*self.setting.assumptions, claim))
            self._given = (*(self._given or ()), *conjuncts(claim))
            self._note_means(self.root, claim)
            return CheckedLine(line, "assumed")
        with at_line(line.number) if line.number else nullcontext():
            facts, advice = self._resources(line)
        whole = self.root.inner()
        if not whole.knows(claim) and (doubt := self.search.doubt(whole, claim)):
            return CheckedLine(line, failure=f"Could not show that the claim is defined{_needs(doubt)}.")
        scope = whole.inner([*facts, *whole.facts[len(self.root.facts) :]])
        methods = self.algebra.prover.tactics.methods
        methods.clear()
        if not self.search.show(scope, claim, advice):
            return CheckedLine(line, failure=advice_on(line, self.search.left))
        scope.conclude(claim)
        inferences = list(whole.inferences)
        whole.conclude(claim)
        self._note_means(self.root, claim)
        for inner, made in inferences:
            self._note_means(inner, made.conclusion)
            with self.algebra.briefly():
                for term, guards, needed in made.needs:
                    if grade(inner, term, guards) > needed:
                        kind = "exponential moments" if needed == Grade.LIGHT else "moments"
                        self.hypotheses[f"{readable(term)} has finite {kind}."] = None
        method = method_of([made for _, made in inferences], methods)
        self._record(line)
        return CheckedLine(line, method, tuple(dict.fromkeys(x.lemma for _, x in inferences if x.lemma)))

    def _note_means(self, scope: Scope, *formulas: Formula) -> None:
        self.budget.left = max(self.budget.left, WORK // 4)
        with self.algebra.briefly():
            for mean in (each for formula in formulas for each in doubtful_means(scope, formula)):
                self.hypotheses[f"{readable(mean)} exists."] = None

    def _resources(self, line: ProofLine) -> tuple[list[Formula], Advice]:
        """The facts that the line may use, and its hints and lemmas."""
        plain = [
            each.name
            for each in line.references
            if not each.values and each.name in {*self.steps, *self.model}
        ]
        named = [*(line.using or ()), *plain]
        if missing := [name for name in named if name not in self.steps and name not in self.model]:
            raise unknown("earlier step", missing[0], [*self.steps, *self.model])
        self.algebra.pinned = frozenset(name for name in named if name not in self.steps)
        earlier = (
            self._proved if line.using is None else [x for name in named for x in self.steps.get(name, ())]
        )
        citations = [self._citation(each) for each in line.references if each.name not in (*plain, ALGEBRA)]
        facts = [*(self._given or ()), *(part for fact in earlier for part in conjuncts(fact))]
        return facts, Advice(
            line.hints, citations, algebra=any(each.name == ALGEBRA for each in line.references)
        )

    def _citation(self, reference: Reference) -> Citation:
        if reference.name in self.steps:
            lemma = Lemma(self.setting, self.steps[reference.name][-1])
        elif reference.name in self.lemmas:
            lemma = replace(self.lemmas[reference.name], name=reference.name)
        elif reference.name in self.tools.library:
            lemma = self.tools.library[reference.name]
        else:
            raise unknown(
                "lemma or earlier step", reference.name, [*self.steps, *self.lemmas, *self.tools.library]
            )
        citation = Citation(lemma, reference.values, reference.ranges)
        if odd := sorted(reference.values.keys() - citation.letters):
            raise unknown(
                f"letter of {reference.name} that can be replaced, named", odd[0], sorted(citation.letters)
            )
        return citation

    def _record(self, line: ProofLine) -> None:
        """Keep the line's fact, and also what its chain says of its first side and its last."""
        self._bring_forward(line.formula)
        facts, before = [line.formula], self._chain
        self._chain = _joined(before, line.formula) if line.continues and before else line.formula
        if line.continues and before and self._chain:
            ends = self.root.inner([*(self._given or ()), *conjuncts(before), *conjuncts(line.formula)])
            self.budget.left = self.work
            with suppress(Exhausted, GiveUp):
                if self.search.join(ends, self._chain, before, line.formula):
                    facts.append(ends.conclude(self._chain))
        self._proved += facts
        if line.label:
            self.steps.setdefault(line.label, []).extend(facts)


def _joined(before: Formula, after: Formula) -> Formula | None:
    """What two links of a chain say about its ends, if they point one way."""
    (_, first), (around, second) = chain_end(before), chain_end(after)
    links = [*conjuncts(first), *conjuncts(second)]
    signs = {link.op for link in links} - {"=="}
    if len({sign[0] for sign in signs}) > 1 or not signs <= {"<", "<=", ">", ">="}:
        return None
    return wrapped(around, build(min(signs, key=len, default="=="), links[0].args[0], links[-1].args[1]))


def _needs(doubt: Goal | None) -> str:
    if doubt is None or doubt.claim == FALSE:
        return ", which needs the limits of each sum and range to be declared as integers"
    return "" if any("'" in name for name in doubt.claim.free) else f", which needs {readable(doubt.claim)}"
