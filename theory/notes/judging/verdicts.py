"""Judge one step: is it proved, does it need a condition, or is it a slip?"""

from dataclasses import replace
from itertools import islice

from ....formulas.chance import has_means
from ....formulas.printer import text
from ....formulas.terms import FALSE, OPPOSITE, ZERO, Formula
from ..proving.forms import MEAN
from ..proving.leads import Lead
from ..reading.conventions import PARAMETERS
from ..reading.readings import Reading
from ..results import StepVerdict
from .arguing import FOR_THE_SEARCH, Arguer, Argument, Condition
from .asking import WORK, Answer, Asker
from .cases import StepCase
from .conditions import conditions, optimism
from .findings import Finding
from .misuse import misuse
from .presuming import presumed, void_root
from .questions import Depth, Question, question
from .randomness import random_in
from .repairs import TURNED
from .slips import Doubter

LARGEST_CONDITION = 40


def judge(case: StepCase) -> Finding:
    """A proof under any reading stands. A slip must be one under every reading."""
    roots = [void_root(each.formula, case.declared) for each in case.readings]
    readings = [each for each, root in zip(case.readings, roots, strict=True) if not root]
    if not readings and (root := roots[0]):
        reason = f"It takes the root of {text(root)}, which is never positive."
        return Finding("undecided", text(case.readings[0].formula), reason)
    findings: list[Finding] = []
    for reading in readings:
        findings.append(finding := _Hearing(case, reading).finding())
        if finding.verdict in ("proved", "definition"):
            return finding
    first = findings[0]
    if other := next((each for each in findings if first.verdict == "slip" != each.verdict), None):
        return replace(
            other, reason=f"It has two readings, and fails as {first.reading}; add brackets. {other.reason}"
        )
    return next((each for each in findings if each.verdict == "needs"), first)


def is_the_same(one: Formula, other: Formula) -> bool:
    return one == other or (TURNED.get(one.op) == other.op and one.args == other.args[::-1])


class _Hearing:
    def __init__(self, case: StepCase, reading: Reading) -> None:
        self.case, self.reading, self.asker = case, reading, Asker()

    def finding(self) -> Finding:
        case, reading = self.case, self.reading
        plain = question(case, reading, Depth.ALONE)
        if not case.is_qualified and (reason := misuse(reading)):
            return Finding("slip", text(reading.formula), reason)
        if not all(self._ask(replace(plain, claim=duty)).proved for duty in reading.duties):
            return self._found(
                "undecided",
                plain,
                "We could not show that an integral or a series has the value that we found.",
            )
        if reading.is_truncated and reading.formula.op in ("<", ">", "!="):
            return self._found(
                "undecided", plain, "A strict sign need not hold in the limit of an infinite sum."
            )
        if any(is_the_same(reading.formula, each) for each in plain.assumed):
            return Finding("definition", text(reading.formula), "We take it for granted.")
        arguer = Arguer(case, reading, self.asker)
        if argument := arguer.by_search():
            return self._proved(argument)
        if case.is_hasty:
            return Finding("undecided")
        asked, answer = arguer.by_the_kernel()
        if answer.proved:
            return self._proved(Argument(asked, answer.detail))
        if case.may_be_set and not (answer.outcome == "refuted" and self._is_derived(asked)):
            return Finding("definition", text(reading.formula))
        self.asker.renew()
        if argument := arguer.by_a_lead():
            return self._proved(argument)
        for argument, is_stated in arguer.as_an_average(asked):
            needing = self._found("needs", argument.asked, f"It follows if {argument.meaning}.")
            return self._proved(argument) if is_stated else needing
        if reading.is_an_order:
            return Finding(
                "informal", text(reading.formula), "It is an order of growth that we did not decide."
            )
        if not case.may_be_set and (found := self._needing(arguer, asked, answer)):
            return found
        doubter = Doubter(case, reading, self.asker)
        if answer.witness is not None and (found := doubter.slip(asked)):
            return found
        if case.may_be_set:
            return Finding("definition", text(reading.formula))
        if found := doubter.contradicted(asked):
            return found
        if left := self._left_over(arguer):
            return left
        if answer.outcome == "refuted":
            return self._found("undecided", asked, "It does not follow from the formulas that we read.")
        return self._found("undecided", asked, "We found neither a proof nor a witness.")

    def _found(self, verdict: StepVerdict, asked: Question, reason: str) -> Finding:
        return Finding(verdict, text(self.reading.formula), reason, assumed=asked.shown, using=asked.using)

    def _ask(self, asked: Question, *conditions: Formula, work: int = WORK) -> Answer:
        return self.asker.ask(asked.narrowed(*conditions), asked.claim, work)

    def _proved(self, argument: Argument) -> Finding:
        asked = argument.asked
        facts = [(self.case.facts[k], self.case.sure[k]) for k in asked.using]
        events = [fact for fact, _ in facts if fact.standing == "event"]
        if events and not self.case.on_the_event:
            return self._found("needs", asked, f"It follows on the event that {text(events[-1].formula)}.")
        if left := [text(x.conclusion) for x, _ in facts if x in self.case.left and x not in events]:
            reason = f"It follows if {' and '.join(left)}, from above, still holds here."
            return self._afresh() or self._found("needs", asked, reason)
        if limit := presumed(self.case, self.reading.formula, asked):
            return self._found(
                "needs", asked, f"It follows if {text(limit)}, which its definition may break."
            )
        is_sure = has_means(asked.claim) or all(
            sure or fact.formula.free <= PARAMETERS for fact, sure in facts
        )
        found = self._found("proved", asked, f"By {argument.method}.")
        is_local = any(fact in self.case.local for fact, _ in facts)
        assumed = (*filter(None, [argument.meaning]), *found.assumed)
        return replace(found, is_sure=is_sure, is_local=is_local, assumed=assumed)

    def _afresh(self) -> Finding | None:
        """A proof without the facts whose passage the text has left. A hasty failure settles nothing."""
        case = self.case
        kept = [k for k, fact in enumerate(case.facts) if fact not in case.left]
        hearing = _Hearing(case.with_only(kept, random_in(case, self.reading.formula)), self.reading)
        found = hearing._by_any_argument()
        if found and found.verdict == "proved":
            return found.among(kept)
        return Finding("undecided") if case.is_hasty else None

    def _by_any_argument(self) -> Finding | None:
        arguer = Arguer(self.case, self.reading, self.asker)
        argument = arguer.by_search()
        if not (argument or self.case.is_hasty):
            asked, answer = arguer.by_the_kernel()
            self.asker.renew()
            argument = Argument(asked, answer.detail) if answer.proved else arguer.by_a_lead()
        return argument and self._proved(argument)

    def _is_derived(self, asked: Question) -> bool:
        """Whether the text has said enough for "x = …" to be a consequence, and not only a choice."""
        step = self.reading.formula
        return step.op == "==" and any(
            step.args[0].name in self.case.facts[k].formula.free for k in asked.using
        )

    def _needing(self, arguer: Arguer, asked: Question, answer: Answer) -> Finding | None:
        """The step follows under conditions that authors often leave out."""
        bounds, sums = conditions(asked)
        bounds = [*optimism(self.reading.formula), *bounds]
        bounds = [x for x in bounds if not (x.op == ">" and x.args[0].name in asked.setting.random)]
        doubted = arguer.doubted() if has_means(asked.claim) else []
        if argument := arguer.by_search([*doubted, *map(Condition, (*sums, *bounds))], FOR_THE_SEARCH // 2):
            named = (text(x.formula) + " on every outcome" * x.on_every_outcome for x in argument.conditions)
            if not argument.conditions:
                return self._proved(argument)
            return self._found("needs", argument.asked, f"It follows if {' and '.join(named)}.")
        self.asker.renew()
        if answer.witness is None:
            return None
        if asked.setting.random and self._ask(asked.with_independence()).proved:
            names = ", ".join(sorted(asked.setting.random))
            return self._found("needs", asked, f"It follows if the values of {names} are independent.")
        plain = [x for x in bounds if x.op in OPPOSITE and x.args[0].op == "var"]
        if plain and self._ask(asked, *plain).proved:
            single = next((x for x in plain if self._ask(asked, x).proved), None)
            return single and self._found("needs", asked, f"It follows if {text(single)}.")
        return None

    def _left_over(self, arguer: Arguer) -> Finding | None:
        """The step follows from a claim that is much smaller, and that can hold."""
        self.asker.renew()
        small = min(LARGEST_CONDITION, self.reading.formula.size * 2 // 3)
        letters = self.reading.formula.free.union(
            *(x.formula.free - x.general for x in self.case.facts if x.defined)
        )

        def is_telling(lead: Lead) -> bool:
            taken = [k for k in lead.used if isinstance(k, int) and not self.case.facts[k].defined]
            return (
                lead.is_natural
                and not lead.guesses
                and lead.claim.size <= small
                and len(taken) <= (lead.sign != "==")
                and ZERO not in lead.claim.args[lead.sign == "<" :]
                and bool(lead.statement.free)
                and lead.statement.free <= letters.union(*(self.case.facts[k].formula.free for k in taken))
            )

        leads = filter(is_telling, arguer.best_leads())
        for lead in islice(leads, 2):
            asked = arguer.about(lead)
            if self.asker.witness(asked.narrowed(asked.claim), FALSE):
                given = arguer.argument(lead, "").asked
                everywhere = " on every outcome" * (MEAN in lead.around)
                return self._found("needs", given, f"It follows if {text(lead.statement)}{everywhere}.")
        return None
