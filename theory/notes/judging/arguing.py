"""Prove one reading of a step: by the search, and then by the kernel on what the search has left."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from ....formulas.chance import has_means
from ....formulas.terms import Formula, Node, Term, build, free, negation, var, walk
from ...kernel.trusted.budget import Exhausted, GiveUp
from ...probability.setting import Setting
from ..outline.facts import Premise
from ..proving.facts import Clause, clauses, members
from ..proving.forms import MEAN, Normaliser
from ..proving.ground import Customs, Sources
from ..proving.leads import Lead
from ..proving.search import Trail, search
from ..reading.conventions import COMMON, family, is_estimate
from ..reading.readings import Reading
from .asking import WORK, WORK_WITH_LEMMAS, Answer, Asker
from .averages import averages
from .cases import StepCase
from .defaults import has_a_value, index_ranges, is_never_negative
from .instances import put_in
from .questions import MOST_GIVEN, Depth, Question, completed, is_a_range, question, with_average
from .randomness import random_in

FOR_THE_SEARCH, MOST_LEADS = 2_200_000, 3


@dataclass(frozen=True)
class Condition:
    """Something beyond the text, on which a step may rest."""

    formula: Formula
    on_every_outcome: bool = False  # the text has it, but perhaps only on some event


@dataclass(frozen=True)
class Argument:
    """A proof. `asked` has what it takes from the text and for granted."""

    asked: Question
    method: str
    conditions: tuple[Condition, ...] = ()
    meaning: str = ""  # of an estimate that was written out


def _is_a_choice(fact: Premise) -> bool:
    """Whether it defines a letter as an index at which something is largest, or least."""
    return bool(fact.defined) and fact.formula.args[1].name.startswith("arg")


def _has_loose_members(lead: Lead) -> bool:
    """Whether it has members of families, none of which is summed or averaged."""
    inner = (x.args[-1] for x in walk(lead.claim) if x.op in ("sum", "prod", "forall", "E"))
    return bool(members(lead.claim)) and not members(*inner) and not has_means(lead.claim)


class Arguer:
    def __init__(self, case: StepCase, reading: Reading, asker: Asker) -> None:
        self.case, self.reading, self.asker = case, reading, asker
        self._definitions = {x.defined: k for k, x in enumerate(case.facts) if x.defined}
        step, written = reading.formula, [each.formula for each in case.facts]
        self._random = random_in(case, step)
        self._varies = Setting(random=self._random).varies
        sources = (reading, *(each.reading for each in case.facts))
        self._asides = list(dict.fromkeys(aside for each in sources for aside in each.asides))
        self._whole = self._question(range(len(case.facts)))
        self._ranges = index_ranges([step, *written, *(each.formula for each in self._asides)])
        self._forms = Normaliser(self._varies, self._ranges)
        self._trail: Trail | None = None  # of the first search, which has the text alone to go on

    def _question(self, using: Sequence[int]) -> Question:
        facts, step = [self.case.facts[k] for k in using], self.reading.formula
        names = free(step, *(each.formula for each in facts))
        asides = [
            x.formula
            for x in self._asides
            if any(y.startswith(("arg", "listed")) for y in x.formula.free & names)
        ]
        asked = completed(
            self.case.declared, step, step, [x.formula for x in facts], asides, tuple(using), lambda x: x
        )
        return replace(
            asked,
            setting=replace(
                asked.setting, random=self._random & step.free if has_means(step) else frozenset()
            ),
        )

    def _put_in(self, node: Node, position: int) -> Node:
        """A limit stays whole."""
        fact = self.case.facts[position]
        limits = free(
            *(x for part in walk(node) if part.op in ("sum", "prod", "forall") for x in part.args[:2])
        )
        return node if fact.defined in limits else put_in(node, fact.formula)

    def _unfolded(self, term: Term) -> Iterator[tuple[Term, Sources]]:
        for name, position in self._definitions.items():
            if name in term.free and not _is_a_choice(self.case.facts[position]):
                yield self._put_in(term, position), frozenset({position})

    def _general(self, fact: Premise) -> frozenset[str]:
        """A letter that has a definition, or that one depends on, does not stand for all its values."""
        defined = [self.case.facts[k] for name, k in self._definitions.items() if name in fact.formula.free]
        hidden = {name for each in defined if each is not fact for name in each.formula.free - each.general}
        return fact.general - hidden if not fact.defined else fact.general

    def _is_sure(self, position: int) -> bool:
        fact = self.case.facts[position]
        return self.case.sure[position] or not self._varies(fact.formula) or is_a_range(fact.formula, fact)

    def _granted(self) -> Iterator[Clause]:
        """The usual ranges of all the letters, and that the step's own terms have values."""
        step = self.reading.formula
        own = self._question(()).assumed
        formulas = [step, *(each.formula for each in self.case.facts)]
        fixed = free(step).union(*(x.formula.free - x.general for x in self.case.facts))
        is_an_error = any(
            family(name) == "Delta" and any(map(is_estimate, self.case.facts[k].formula.free))
            for name, k in self._definitions.items()
        )
        plain = (
            x
            for x in self._whole.assumed
            if x.free <= fixed and (has_means(x) or not any(y.op == "at" for y in walk(x)))
        )
        samples = {each.name for each in self.case.declared.samples}
        of_samples = (x for x in self._whole.assumed if x.free & samples)
        for each in dict.fromkeys((*own, *plain, *of_samples)):
            if not (is_an_error and "Delta" in map(family, each.free)):
                yield from clauses(each)
        for name, part in {
            x.name: x for x in walk(*formulas) if x.op in ("at", "var") and x.name in free(*formulas)
        }.items():
            indices = [var(f"#{k}") for k in range(len(part.args))]
            member, general = part.with_args(*indices), free(*indices)
            if is_never_negative(part) and not (is_an_error and family(name) == "Delta"):
                yield from clauses(build(">=", member, 0), general)
            if ends := self._ranges.get(name):
                yield from clauses(
                    build("and", build("<=", ends[0], member), build("<=", member, ends[1])), general
                )
        for aside in self._asides:
            yield from clauses(aside.formula, aside.indices)

    def _has_a_value(self, formula: Formula) -> list[Formula]:
        return self.case.declared.allowed(has_a_value(formula))

    def _search(
        self, claim: Formula, using: Sequence[int], conditions: Sequence[Condition], work: int
    ) -> Trail:
        known = [*self._granted()]
        for position in using:
            fact = self.case.facts[position]
            parts = clauses(fact.formula, self._general(fact), position, self._is_sure(position))
            later = sum(each.is_displayed for each in self.case.facts[position + 1 :])
            known += (replace(each, age=later) if fact.is_displayed else each for each in parts)
            if _is_a_choice(fact):
                head, chosen = fact.formula.args
                meaning = build("==", chosen, head)
                for aside in fact.reading.asides if set(head.args) == set(chosen.args) else ():
                    known += clauses(put_in(aside.formula, meaning), aside.indices, position)
        for each in conditions:
            general = next(
                (self._general(x) for x in self.case.facts if x.formula == each.formula), frozenset[str]()
            )
            known += clauses(each.formula, general, each)
        customs = Customs(self._whole.setting.integers, self._has_a_value, COMMON)
        return search(claim, tuple(known), self._forms, customs, work, self._unfolded)

    def by_search(self, conditions: Sequence[Condition] = (), work: int = FOR_THE_SEARCH) -> Argument | None:
        step = self.reading.formula
        trail = self._search(step, range(len(self.case.facts)), conditions, work)
        self._trail = self._trail or trail
        if not trail.proof:
            return None
        found = self.argument(trail.proof, "")
        stated = [k for k in found.asked.using if step.op != "==" or not self.case.facts[k].defined]
        opposite = build("<", *step.args) if step.op == "==" else negation(step)
        is_doubtful = len(stated) + len(found.conditions) > 1
        if is_doubtful and self._search(opposite, found.asked.using, found.conditions, work // 5).proof:
            return None  # the text contradicts itself
        return found

    def argument(self, lead: Lead, method: str, *using: int) -> Argument:
        positions = sorted({*using, *(x for x in lead.used if isinstance(x, int))})
        methods = dict.fromkeys(filter(None, (*lead.methods, *method.split(", "))))
        conditions = sorted((x for x in lead.used if isinstance(x, Condition)), key=repr)
        return Argument(self._question(positions), ", ".join(methods) or "real algebra", tuple(conditions))

    def doubted(self) -> list[Condition]:
        """The facts that may hold only on some event."""
        return [Condition(x.formula, True) for k, x in enumerate(self.case.facts) if not self._is_sure(k)]

    def by_the_kernel(self) -> tuple[Question, Answer]:
        """The first question on the step as it stands that is proved, taking ever more from the text."""
        asked = question(self.case, self.reading, Depth.ALONE)
        work = WORK_WITH_LEMMAS if asked.setting.independent else WORK
        answer, most = self.asker.ask(asked.setting, asked.claim, work), MOST_GIVEN
        while (
            not answer.proved and (deeper := question(self.case, self.reading, Depth.MEANINGS, most)) != asked
        ):
            work = WORK_WITH_LEMMAS if deeper.setting.independent else WORK
            asked, answer = deeper, self.asker.ask(deeper.setting, deeper.claim, work)
            if answer.outcome != "vacuous" or not most:
                break
            most //= 3  # the text's cases exclude each other, so keep the nearest
        return asked, answer

    def best_leads(self) -> list[Lead]:
        """The smallest first, but before them the smallest that takes nothing from the text."""
        ranked = sorted(
            self._trail.open_leads[1:] if self._trail else (),
            key=lambda lead: (lead.guesses + (not lead.is_natural), lead.claim.size),
        )
        plain = [
            lead
            for lead in ranked[: max(1, sum(x.is_natural and not x.guesses for x in ranked))]
            if not lead.used
        ]
        return list(dict.fromkeys((*plain[:1], *ranked)))

    def by_a_lead(self) -> Argument | None:
        """The kernel's lemmas, induction and Taylor's theorem, on the smallest leads."""
        hard = (
            x
            for x in self.best_leads()
            if any(y.op in ("E", "sum", "prod", "exp", "log", "^") for y in walk(x.claim))
        )
        start = self._trail.open_leads[:1] if self._trail else ()
        for lead in (*filter(_has_loose_members, start), *islice(hard, MOST_LEADS)):
            if self._trail and _has_loose_members(lead):
                with suppress(Exhausted, GiveUp):
                    goal, sources = self._trail.ground.in_plain_letters(lead.claim, lead.known)
                    if (
                        answer := self.asker.ask(Setting(goal.facts, goal.integers), goal.claim, WORK)
                    ).proved:
                        return self.argument(replace(lead, used=lead.used | sources), answer.detail)
                continue
            asked = self.about(lead)
            has_lemmas = asked.setting.independent and has_means(asked.claim) and (lead.used or lead.around)
            work = WORK_WITH_LEMMAS if has_lemmas else WORK
            if (answer := self.asker.ask(asked.setting, asked.claim, work)).proved:
                return self.argument(lead, answer.detail, *asked.using)
        return None

    def about(self, lead: Lead) -> Question:
        """The lead as a question. Within a mean, only what is sure may be used."""
        is_within = MEAN in lead.around
        kept = [k for k in range(len(self.case.facts)) if not is_within or self._is_sure(k)]
        case = self.case.with_only(kept, self._random)
        asked = question(case, Reading(lead.statement, tuple(self._asides)), Depth.FACTS, MOST_GIVEN // 2)
        own = [x for x in self._question(()).assumed if x.free <= asked.claim.free and x not in asked.assumed]
        return replace(asked, setting=asked.narrowed(*own), using=tuple(kept[k] for k in asked.using))

    def as_an_average(self, asked: Question) -> Iterator[tuple[Argument, bool]]:
        """Proofs with the estimate written out, each with whether the text says what it averages."""
        leads = [x for x in self.best_leads() if has_means(x.claim) and not x.guesses]
        leads.sort(key=lambda x: (sum(part.op in ("sum", "forall") for part in walk(x.claim)), len(x.used)))
        lead = next((x for x in leads if any(averages(x.claim, self.case.declared.noise))), None)
        asked = self.about(lead) if lead else asked
        for average in islice(averages(asked.claim, self.case.declared.noise), 2):
            if average.count.free.isdisjoint({*self.case.declared.random, *self._random}):
                written = with_average(self.case, asked, average)
                self.asker.renew()
                if (answer := self.asker.ask(written.setting, written.claim, WORK_WITH_LEMMAS)).proved:
                    found = (
                        self.argument(lead, answer.detail, *asked.using)
                        if lead
                        else Argument(asked, answer.detail)
                    )
                    yield replace(found, meaning=average.meaning), average.is_stated
