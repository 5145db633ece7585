"""Whether a step that has a witness is a slip.

A witness alone is no slip, since the prose may say what we did not read. It must also meet every condition
that the author is likely to have in mind, and there must be a sign that we read enough: both sides have the
same letters, or a small change makes the step provable.
"""

from dataclasses import replace
from itertools import islice

from ....formulas.chance import has_means
from ....formulas.printer import text
from ....formulas.terms import OPPOSITE, Formula, build, free, substitute, walk
from ..outline.facts import Premise, reached
from ..reading.conventions import ARMS, MEANS, PARAMETERS, stem
from ..reading.readings import Reading
from .arguing import FOR_THE_SEARCH, Arguer, Argument
from .asking import FOR_A_STEP, WORK, Answer, Asker
from .cases import StepCase
from .conditions import conditions
from .findings import Finding
from .instances import atoms_of
from .questions import Depth, Question, question
from .randomness import random_in
from .repairs import Mending, repairs

MOST_TRIED = 4  # of the changes that no witness breaks
MOST_RIVALS = 12
SLACK = 8  # a bound that holds with this factor to spare says nothing of the author's


class Doubter:
    def __init__(self, case: StepCase, reading: Reading, asker: Asker) -> None:
        self.case, self.reading, self.asker = case, reading, asker

    def slip(self, asked: Question) -> Finding | None:
        case, step = self.case, self.reading.formula
        if self.reading.is_truncated or case.is_qualified or not self._is_plainly_read(asked):
            return None
        # The author may still have in mind the cases that guard a fact.
        unguarded = tuple(fact.under([]) for fact in case.facts)
        fullest = question(replace(case, facts=unguarded), self.reading, Depth.EVERYTHING)
        if not (broken := self._broken(fullest)):
            return None
        is_alike = any(atoms_of(each.args[0]) == atoms_of(each.args[1]) for each in (step, asked.claim))
        is_closed = is_alike and not case.may_be_set and (case.in_chain or step.op != "==")
        is_closed = is_closed and self._is_explained(asked, asked.given)
        if not ((mending := self._mending(asked, is_closed)) or is_closed):
            return None
        return self._found(fullest, broken, mending)

    def contradicted(self, asked: Question) -> Finding | None:
        """A slip, if the text proves the opposite direction, or the equation with one small change.

        Both could hold only by accident, so the witness need meet only the facts of that proof.
        """
        case, step = self.case, self.reading.formula
        if self.reading.is_truncated or case.is_qualified or not self._is_plainly_read(asked):
            return None
        rivals = (
            x
            for x in repairs(step)
            if not (x.is_weak or x.minor) and (step.op == "==" or x.formula.op != step.op)
        )
        for mending in islice(sorted(rivals, key=lambda x: not x.is_bold), MOST_RIVALS):
            arguer = Arguer(case, replace(self.reading, formula=mending.formula), self.asker)
            if not (proof := arguer.by_search(work=FOR_THE_SEARCH // (12 if step.op == "==" else 4))):
                continue
            using = proof.asked.using
            if not (using or case.in_chain) or any(case.facts[k].standing == "event" for k in using):
                return None
            facts, sure = (tuple(each[k] for k in using) for each in (case.facts, case.sure))
            fewer = question(replace(case, facts=facts, sure=sure), self.reading, Depth.EVERYTHING)
            broken = self._broken(fewer)
            return broken and self._found(replace(fewer, using=using), broken, mending)
        return None

    def _found(self, asked: Question, broken: Answer, mending: Mending | None) -> Finding:
        if shaky := [x for k in asked.using if (x := self.case.facts[k]) in self.case.shaky]:
            named = " and ".join(text(x.conclusion) for x in shaky)
            reason = f"It is false if {named}, from above, still holds here."
            return self._slip_without(shaky) or Finding(
                "undecided", text(self.reading.formula), reason, broken.witness, using=asked.using
            )
        return Finding(
            "slip",
            text(self.reading.formula),
            broken.detail.replace("The claim", "It"),
            broken.witness,
            mending.change if mending else None,
            bool(mending and mending.minor),
            asked.shown,
            asked.using,
        )

    def _slip_without(self, shaky: list[Premise]) -> Finding | None:
        """A slip that needs none of these, unless one is a case of its letters, which may have turned."""
        letters = reached(self.reading.formula.free, [x for x in self.case.facts if x.defined])
        cases = (x for x in shaky if x.standing == "supposed" or not x.is_displayed)
        if any(x.defined or x.formula.free <= letters for x in cases):
            return None
        kept = [k for k, fact in enumerate(self.case.facts) if fact not in shaky]
        case = self.case.with_only(kept, random_in(self.case, self.reading.formula))
        found = Doubter(case, self.reading, self.asker).slip(question(case, self.reading, Depth.MEANINGS))
        return found and found.among(kept)

    def _broken(self, asked: Question) -> Answer | None:
        """A witness that meets every likely condition."""
        bounds, sums = conditions(asked)
        setting, claim, solved = asked.with_independence().narrowed(*bounds), asked.claim, ""
        for total in sums:  # a search seldom hits an equation, so T is replaced by the sum that equals it
            if total.op == "==" and (letter := total.args[1]).op == "var":
                values = {} if letter.name in total.args[0].free else {letter.name: total.args[0]}
                setting = replace(
                    setting, assumptions=tuple(substitute(x, values) for x in setting.assumptions)
                )
                claim = substitute(claim, values)
                solved = f" Here {text(letter)} is {text(total.args[0])}." if values else solved
            else:
                setting = replace(setting, assumptions=(*setting.assumptions, total))
        self.asker.renew()
        found = self.asker.witness(setting, claim)
        return replace(found, detail=found.detail + solved) if found and found.outcome == "refuted" else None

    def _is_plainly_read(self, asked: Question) -> bool:
        """False for an update such as n = n + 1, for Δa in place of Δ_a, and for a lone norm or integral."""
        step, declared = self.reading.formula, self.case.declared
        if step.op not in OPPOSITE or step.op == "!=":
            return False
        factors = (arg for part in walk(asked.claim) if part.op in ("*", "^") for arg in part.args)
        unopened = {name for name, _ in declared.made if not name.startswith("arg")}
        return not (
            (step.op == "==" and step.args[0] in atoms_of(step.args[1]))
            or any(x.op == "var" and x.name in ARMS & declared.indices & asked.claim.free for x in factors)
            or unopened & _lone_letters(asked.claim)
        )

    def _is_explained(self, asked: Question, given: tuple[Formula, ...]) -> bool:
        """Whether each letter on one side alone is a parameter, or one that those facts speak of."""
        declared = self.case.declared
        known = {*MEANS, *free(*given), *dict(declared.made), *(each.name for each in declared.samples)}
        return all(stem(name) in PARAMETERS or name in known for name in _lone_letters(asked.claim))

    def _mending(self, asked: Question, is_closed: bool) -> Mending | None:
        """A small change that is proved. Unless the step `is_closed`, its proof must be a telling one."""
        case, step, tried = self.case, self.reading.formula, 0
        self.asker.left = 2 * FOR_A_STEP
        for mending in repairs(step):
            is_turned = mending.formula.op != step.op
            is_idle = mending.is_weak or (
                is_turned and (case.may_be_set or not (asked.using or case.in_chain))
            )
            if self.asker.left <= 0 or tried >= MOST_TRIED:
                break
            if is_idle and not is_closed:
                continue
            mended = replace(self.reading, formula=mending.formula)
            about = question(case, mended, Depth.MEANINGS)
            if self._is_plainly_false(mended, about):
                continue
            tried += 1
            if (proof := self._proof(mended, about)) and (
                is_closed or self._is_telling(mending, asked, proof)
            ):
                return mending
        return None

    def _is_plainly_false(self, mended: Reading, about: Question) -> bool:
        """With the counts adding up, as the search takes them to."""
        return bool(self.asker.witness(about.narrowed(*conditions(about)[1]), about.claim))

    def _proof(self, mended: Reading, about: Question) -> Argument | None:
        arguer = Arguer(self.case, mended, self.asker)
        if argument := arguer.by_search(work=FOR_THE_SEARCH // 2):
            return argument
        answer = self.asker.ask(about.setting, about.claim, WORK * (1 + 2 * has_means(about.claim)))
        return Argument(about, answer.detail) if answer.proved else arguer.by_a_lead()

    def _is_telling(self, mending: Mending, asked: Question, proof: Argument) -> bool:
        """Whether the proof accounts for the step's letters, and is not of something trivial."""
        formula = mending.formula
        if formula.op == "==":
            return True
        if not self._is_explained(asked, (*proof.asked.given, *(() if mending.is_bold else asked.given))):
            return False
        if not mending.is_bold:
            return True
        small, large = formula.args if formula.op[0] == "<" else formula.args[::-1]
        is_a_chance = small.op == "E" and small.args[0].op == "ind"
        trivial = (
            build("<=", 1, large) if is_a_chance else build("<=", build("abs", small) * SLACK, large - small),
            build("and", build("<=", small, 0), build("<=", 0, large)),
        )
        questions = (question(self.case, replace(self.reading, formula=x), Depth.EVERYTHING) for x in trivial)
        return bool(self.case.in_chain or proof.asked.using) and all(map(self._broken, questions))


def _lone_letters(comparison: Formula) -> set[str]:
    return {atom.name for atom in atoms_of(comparison.args[0]) ^ atoms_of(comparison.args[1])}
