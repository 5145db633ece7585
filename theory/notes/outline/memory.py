"""How long each fact lasts: for the document, a section, an environment or a paragraph."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal

from ....formulas.terms import OPPOSITE, Formula, conjuncts
from ..documents.passages import THEOREMS, is_a_proof
from ..reading.conventions import PARAMETERS, SIZES
from .cues import Role
from .facts import Premise, Reach, good_event, is_an_update, is_of_all_members, reached
from .rivals import excludes, supersedes

Lasting = Literal["document", "section", "theorem", "environment", "paragraph"]
MOST_FACTS, MOST_DEFINITIONS = 60, 300  # older ones are forgotten


def _after_a_turn(reach: Reach) -> Reach:
    return "left" if reach == "near" else reach


def _is_a_setting(fact: Premise) -> bool:
    """Whether it gives the range of a parameter, or the order of two sizes."""
    letters, is_plain = fact.formula.free, all(not x.args for x in fact.formula.args)
    return (
        not fact.defined and letters <= PARAMETERS and (len(letters) == 1 or (is_plain and letters <= SIZES))
    )


def _constrained(formula: Formula) -> frozenset[str]:
    """The letters that an equation is solved for, or the one that a range is about."""
    if formula.op == "==":
        return formula.args[0].free
    return formula.free if len(formula.free) == 1 else frozenset()


class Memory:
    def __init__(self) -> None:
        self._facts: list[tuple[Lasting, Premise]] = []
        self._withheld: list[Premise] = []  # a theorem's conclusions, until its proof is over
        self._opened: list[str] = []
        self._has_steps = False
        self._sentence: list[Premise] = []  # what this sentence has supposed
        self.unsettled: set[str] = set()  # the letters of conditions that we took to be over, on a mere sign

    def recall(self) -> tuple[Premise, ...]:
        definitions = [k for k, (_, fact) in enumerate(self._facts) if fact.defined][-MOST_DEFINITIONS:]
        others = [
            k for k, (_, fact) in enumerate(self._facts) if not fact.defined and not self._is_standing(k)
        ]
        kept = {*definitions, *others[-MOST_FACTS:], *filter(self._is_standing, range(len(self._facts)))}
        self._facts = [self._facts[k] for k in sorted(kept)]
        return tuple(fact for _, fact in self._facts)

    def _is_standing(self, position: int) -> bool:
        lasting, fact = self._facts[position]
        return lasting == "document" and not fact.steps and not fact.defined and position < MOST_FACTS

    def keep(self, fact: Premise, lasting: Lasting) -> None:
        self._facts.append((lasting, fact))

    def add(self, fact: Premise, role: Role | None) -> None:
        self._has_steps |= bool(fact.steps)
        if role is Role.AIMED_AT and not fact.defined:
            return
        fact = replace(fact, meanings=self._meanings(fact))
        if self.in_theorem and not fact.defined and role not in (Role.SUPPOSED, Role.CONDITION):
            if fact.standing == "stated" and fact.steps:
                self._withheld.append(fact.granted(self._hypotheses))
                self.keep(fact, "environment")
            return
        if fact.standing == "supposed":
            self._open_a_case(fact, role)
            if not fact.general:
                self.untune(_constrained(fact.conclusion))
        if fact.standing == "supposed" or fact.defined:
            self._sentence.append(fact)
        lasting = self._lasting(fact, role)
        is_standing = lasting in ("document", "theorem") and fact.standing != "event"
        if (
            is_standing
            or (fact.defined and lasting != "paragraph" and not fact.is_a_tuning)
            or (fact.general and is_of_all_members(fact.formula))
        ):
            fact = replace(fact, reach="throughout")
        self.keep(fact, lasting)
        if event := good_event(fact):
            self.keep(event, "document" if fact.defined else lasting)

    def _meanings(self, fact: Premise) -> frozenset[Formula]:
        """The definitions of its letters. Outside a theorem, also each parameter's value and each case."""
        definitions = [x for _, x in self._facts if x.defined and x.reach != "outdated"]
        chosen = (x.defined for x in definitions if x.is_a_choice and not self.in_theorem)
        letters = reached(fact.formula.free, definitions).union(chosen)
        cases = (x for _, x in self._facts if x.standing == "supposed" and fact.steps and not self.in_theorem)
        return frozenset(x.formula for x in (*(x for x in definitions if x.defined in letters), *cases))

    def untune(self, letters: Iterable[str]) -> None:
        """The text constrains these letters anew, so a value that it gave them may be over."""
        for letter in {x.defined for _, x in self._facts if x.is_a_tuning}.intersection(letters):
            self.doubt(str(letter))

    def doubt(self, letter: str) -> None:
        """The text may have given the letter a value that we did not read."""
        self._facts = [
            (lasting, replace(x, reach="outdated") if x.defined == letter else x)
            for lasting, x in self._facts
        ]

    def _open_a_case(self, new: Premise, role: Role | None) -> None:
        """A new case replaces the old."""
        sides = {frozenset(part.args) for part in conjuncts(new.formula) if part.op in OPPOSITE}
        self._drop(lambda _, fact: frozenset(fact.formula.args) in sides)

        def is_a_rival(lasting: Lasting, old: Premise) -> bool:
            if lasting == "paragraph" and role is Role.CONDITION:
                return bool(old.conclusion.free & new.conclusion.free)
            return excludes(new.conclusion, old.conclusion) or (
                role is Role.SUPPOSED and supersedes(new.conclusion, old.conclusion)
            )

        self._withdraw(is_a_rival)

    def generalise(self, letter: str) -> None:
        """The text says "for all x", so what it supposed of x is over."""
        self._withdraw(lambda _, old: letter in old.formula.free - old.general)

    def randomise(self, letter: str) -> None:
        """The text makes a letter random, so what it said of chances and means was of a fixed one."""
        self._facts = [pair for pair in self._facts if not pair[1].is_of_a_fixed(letter)]

    def _withdraw(self, is_over: Callable[[Lasting, Premise], bool]) -> None:
        """End those suppositions of earlier sentences."""
        over = [
            fact
            for lasting, fact in self._facts
            if fact.standing == "supposed"
            and lasting != "document"
            and fact not in self._sentence
            and is_over(lasting, fact)
        ]
        self.unsettled.update(*(fact.formula.free - fact.general for fact in over))
        self._drop(lambda _, fact: fact in over)

    def _drop(self, is_over: Callable[[Lasting, Premise], bool]) -> None:
        """What the text said while it supposed something holds only on that condition."""
        kept, lapsed = list[tuple[Lasting, Premise]](), list[Formula]()
        for lasting, fact in self._facts:
            if is_over(lasting, fact):
                lapsed += [fact.formula] * (fact.standing == "supposed" or bool(fact.defined))
            elif lapsed and fact.is_a_result:
                result = replace(fact, standing="stated", reach="left") if fact.defined else fact
                kept.append((lasting, result.granted(lapsed)))
            else:
                kept.append((lasting, fact))
        self._facts = kept

    def turn(self) -> None:
        """The text moves on, perhaps to where what it has said no longer holds."""
        self._facts = [
            (lasting, x if x.is_behind else replace(x, is_behind=True, reach=_after_a_turn(x.reach)))
            for lasting, x in self._facts
        ]

    def change_the_law(self) -> None:
        self._facts = [
            (lasting, replace(x, reach="outdated") if x.may_rest_on_the_law else x)
            for lasting, x in self._facts
        ]

    def end_sentence(self) -> None:
        self._sentence = []

    def _lasting(self, fact: Premise, role: Role | None) -> Lasting:
        sets_the_scene = not self._has_steps and role is Role.SUPPOSED and _is_a_setting(fact)
        if (
            (fact.defined and not fact.is_a_choice)
            or (is_an_update(fact.formula) and not self._opened)
            or (not self._opened and (fact.standing == "event" or sets_the_scene))
        ):
            return "document"
        if self.in_theorem:
            return "theorem"
        if (role is Role.CONDITION and not fact.defined) or (
            fact.is_a_choice and not fact.formula.args[1].free
        ):
            return "paragraph"
        return "environment" if self._opened else "section"

    @property
    def in_theorem(self) -> bool:
        return bool(self._opened and THEOREMS.match(self._opened[-1]))

    @property
    def _hypotheses(self) -> list[Formula]:
        return [fact.formula for lasting, fact in self._facts if lasting == "theorem"]

    def _forget(self, *lasting: Lasting) -> None:
        self._facts = [pair for pair in self._facts if pair[0] not in lasting]

    def end_paragraph(self) -> None:
        self._drop(lambda lasting, _: lasting == "paragraph")
        self.unsettled.clear()

    def other_case(self) -> None:
        """The text turns to the other case, so its last condition no longer holds."""
        supposed = [pair for pair in self._facts if pair[1].standing == "supposed" and pair[0] != "document"]
        self._drop(lambda lasting, fact: lasting == "paragraph" or (lasting, fact) in supposed[-1:])

    def begin(self, environment: str) -> None:
        if THEOREMS.match(environment):
            self._release()
        self._opened.append(environment)
        self.end_paragraph()

    def end(self, environment: str) -> bool:
        """Whether that environment was open."""
        if self._opened[-1:] != [environment]:
            return False
        self._opened.pop()
        self.turn()
        self.end_paragraph()
        self._forget("environment")
        if is_a_proof(environment):
            self._release()
        return True

    def end_section(self) -> None:
        """A section's results outlive it, on the conditions that it supposed of their letters."""
        self._release()
        self.end_paragraph()
        self.turn()
        own = [fact for lasting, fact in self._facts if lasting == "section"]
        supposed = [
            fact.formula
            for fact in own
            if fact.standing != "stated"
            and (
                fact.steps or fact.standing != "event" or fact.place not in {x.place for x in own if x.steps}
            )
        ]
        self._forget("environment", "section")
        for fact in (each for each in own if each.steps and each.standing == "stated"):
            self.keep(fact.granted(x for x in supposed if x.free & fact.formula.free), "document")

    def _release(self) -> None:
        """A theorem's hypotheses end, and what it concludes from them can now be used."""
        hypotheses = self._hypotheses
        self._forget("theorem")
        for fact in self._withheld:
            self.keep(replace(fact.granted(hypotheses), reach="throughout"), "document")
            if event := good_event(fact):
                self.keep(event, "document")
        self._withheld = []
