"""Put a step to the kernel's terms: which formulas it is given, and which letters are whole or random."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction

from ....formulas.chance import has_means, mean
from ....formulas.printer import text
from ....formulas.terms import (
    BINDERS,
    OPPOSITE,
    ZERO,
    Formula,
    Node,
    build,
    free,
    instance,
    rational,
    unused,
    var,
    walk,
)
from ...kernel.trusted.goals import in_range
from ...probability.setting import Setting
from ..outline.facts import Premise
from ..outline.samples import Sample
from ..reading.conventions import (
    COMMON,
    PARAMETERS,
    ROUNDS,
    is_count,
)
from ..reading.readings import Reading
from ..reading.scope import Aside
from .averages import NOISE, Average
from .cases import Declared, StepCase
from .defaults import has_a_value, usual, whole_letters
from .instances import atoms_of, instances, is_fixed_index, occurrences, put_in, throughout
from .randomness import random_letters

MOST_GIVEN, MOST_WITH_STRANGERS, LARGEST_FACT = 6, 3, 150


class Depth(IntEnum):
    """How much is taken from the text."""

    ALONE = 0
    FACTS = 1
    MEANINGS = 2  # with the definition put in for each letter that stands on one side alone
    EVERYTHING = 3  # with every definition put in


@dataclass(frozen=True)
class Question:
    """`assumed` is what we take for granted, and `given` comes from the facts at the positions `using`."""

    claim: Formula
    setting: Setting
    assumed: tuple[Formula, ...]
    given: tuple[Formula, ...]
    asides: tuple[Formula, ...]
    using: tuple[int, ...]

    def narrowed(self, *conditions: Formula) -> Setting:
        return replace(self.setting, assumptions=(*self.setting.assumptions, *conditions))

    def with_independence(self) -> "Question":
        random = self.setting.random
        return replace(self, setting=replace(self.setting, independent=(random,))) if random else self

    @property
    def shown(self) -> tuple[str, ...]:
        """What is assumed, and which letters are whole, random or constant."""
        kinds = {
            "whole numbers": self.setting.integers & self.claim.free,
            "random": self.setting.random & self.claim.free,
            "not random": free(*(x for x in walk(self.claim) if x.op == "E")) - self.setting.random,
        }
        return (
            *map(text, self.assumed),
            *(f"{kind}: {', '.join(sorted(names))}" for kind, names in kinds.items() if names),
        )


def _strength(bound: Formula) -> tuple[Fraction, bool]:
    value = rational(bound.args[1]) if bound.op in OPPOSITE else None
    return (value or Fraction(0)) * (1 if bound.op[0] == ">" else -1), len(bound.op) == 1


def question(case: StepCase, reading: Reading, depth: Depth, most: int = MOST_GIVEN) -> Question:
    """The step with up to `most` of the facts above it."""
    used: set[int] = set()
    definitions = to_put_in(case, reading.formula, depth)

    def expanded(node: Node) -> Node:
        for name, position in definitions.items():
            before, node = node, put_in(node, case.facts[position].formula) if name in node.free else node
            used.update([position] if node != before else [])
        return node

    claim = expanded(reading.formula)
    random = random_letters(claim, case.declared)
    given: list[Formula] = []

    def asides_for(*targets: Formula) -> list[Formula]:
        sources = (reading, *(case.facts[k].reading for k in sorted(used)))
        asides = dict.fromkeys(each for source in sources for each in source.asides)
        return [expanded(x) for aside in asides for x in _aside_instances(aside, list(targets))]

    known = frozenset[Node]().union(*map(atoms_of, (claim, reading.formula, *asides_for(claim))))
    offers: list[tuple[int, int, Formula, set[int]]] = []
    for position, fact in enumerate(case.facts if depth and most else ()):
        for special in (
            ()
            if position in definitions.values() or fact.standing in ("usual", "derived")
            else instances(fact.formula, fact.general, (reading.formula, claim))
        ):
            before = set(used)
            offer = expanded(special)
            if (
                offer.size <= max(LARGEST_FACT, 2 * claim.size)
                and (distance := _distance(offer, known)) is not None
                and _may_be_given(
                    offer, claim, random, case.declared, case.sure[position] or is_a_range(offer, fact)
                )
            ):
                offers.append((distance, -position, offer, {position, *used}))
            used.intersection_update(before)
    usual_ones = set(usual([claim], whole_letters([claim])))
    offers.sort(key=lambda offer: offer[:2])
    for distance, _, offer, sources in offers:
        if (
            offer not in given
            and offer not in usual_ones
            and len(given) < (most if not distance else min(most, MOST_WITH_STRANGERS))
        ):
            given.append(offer)
            used.update(sources)
    return completed(
        case.declared, reading.formula, claim, given, asides_for(claim, *given), tuple(sorted(used)), expanded
    )


def to_put_in(case: StepCase, step: Formula, depth: Depth) -> dict[str, int]:
    """The letters to replace, in order, each with its definition's position. A limit stays whole."""
    limits = {name for part in walk(step) if part.op in BINDERS for name in free(*part.args[:2])}
    left = {
        x.defined: k
        for k, x in reversed(list(enumerate(case.facts)))
        if x.defined and (x.general or x.defined not in limits)
    }
    chosen: dict[str, int] = {}
    while depth >= Depth.MEANINGS:
        lone = {x.name for x in atoms_of(step.args[0]) ^ atoms_of(step.args[-1])}
        wanted = lone if depth is Depth.MEANINGS and step.op in OPPOSITE and lone else step.free
        choices = {
            name
            for name in step.free & left.keys()
            if case.facts[left[name]].formula.args[1].name.startswith("arg")
        }
        if not (name := next((each for each in left if each in wanted | choices), None)):
            break
        chosen[name] = left.pop(name)
        step = put_in(step, case.facts[chosen[name]].formula)
    return chosen


def with_average(case: StepCase, asked: Question, average: Average) -> Question:
    """The question with an estimate written out, and without the facts that spoke of it."""
    noise = Sample(NOISE, mean=ZERO, sigma=case.declared.noise.sigma)
    declared = replace(case.declared, samples=(*case.declared.samples, noise))
    given = [each for each in asked.given if not has_means(each) and not asked.setting.varies(each)]
    claim = average.claim
    while claim.op == "forall" and not asked.setting.varies(claim.args[0] + claim.args[1]):
        index = var(unused(f"{claim.name}_", free(claim, *given, *asked.asides)))
        declared = replace(declared, integers=(*declared.integers, index.name))
        given, claim = [*given, *in_range(claim, index)], instance(claim, index)
    return completed(declared, asked.claim, claim, given, list(asked.asides), asked.using, lambda node: node)


def _aside_instances(aside: Aside, targets: list[Formula]) -> list[Formula]:
    return instances(aside.formula, aside.indices, targets) if aside.indices else [aside.formula]


def _distance(formula: Formula, known: frozenset[Node]) -> int | None:
    """How many new letters or members a fact would bring in, or None if it has no bearing."""
    while formula.op == "=>":
        formula = formula.args[1]
    atoms = atoms_of(formula)
    particular = {atom for atom in atoms if atom.op == "at" or atom.name not in COMMON}
    strangers = {
        atom
        for atom in atoms - known
        if (atom in particular or atom.name in PARAMETERS - ROUNDS) and not _is_among(atom, known)
    }
    if not particular and atoms - known - strangers:
        return None  # it is about an index that the step does not have
    return len(strangers) if (particular or atoms) - strangers and len(strangers) <= 1 else None


def _is_among(member: Node, known: frozenset[Node]) -> bool:
    """Whether it is one of the members that a known sum or range runs through."""
    others = (each for each in known if (each.name, len(each.args)) == (member.name, len(member.args)))
    return any(
        all(x == y or y.name == "_" for x, y in zip(member.args, each.args, strict=True)) for each in others
    )


def _may_be_given(
    formula: Formula, claim: Formula, random: frozenset[str], declared: Declared, is_sure: bool
) -> bool:
    """A mean is taken over all outcomes, so what holds only on some of them says nothing of it."""
    if not has_means(claim):
        return not has_means(formula)
    if has_means(formula) and not _has_no_random_index(formula, declared):
        return False
    varying = Setting(random=random | random_letters(formula, declared))
    return is_sure or not varying.varies(formula)


def _has_no_random_index(node: Node, declared: Declared) -> bool:
    """Whether no letter that the text calls random, such as a stopping time, stands as an index."""
    return all(free(*part.args).isdisjoint(declared.random) for part in walk(node) if part.op == "at")


def is_a_range(formula: Formula, fact: Premise) -> bool:
    """Whether it says that a letter is at least 0 or at most 1, and not only on some event."""
    if fact.standing == "event":
        return False
    while formula.op == "forall":
        formula = formula.args[2]
    if formula.op == "and":
        return all(is_a_range(part, fact) for part in formula.args)
    ends = [side for side in formula.args if side.op == "num" and side.value in (0, 1)]
    letters = [side for side in formula.args if side.op in ("var", "at") and not is_count(side)]
    return formula.op in ("<=", ">=") and len(ends) == len(letters) == 1


def completed(
    declared: Declared,
    written: Formula,
    claim: Formula,
    given: list[Formula],
    asides: list[Formula],
    using: tuple[int, ...],
    expanded: Callable[[Node], Node],
) -> Question:
    formulas = [claim, *given, *asides]
    integers = frozenset(whole_letters(formulas).union(declared.integers).difference(declared.reals))
    of_the_defined = [
        expanded(x) for x in declared.allowed(usual([written], frozenset())) if not x.free <= claim.free
    ]
    assumed = [
        *usual(formulas, integers),
        *of_the_defined,
        *(x for each in formulas for x in has_a_value(each)),
    ]
    assumed = declared.allowed(assumed)
    assumed += _of_samples(declared, formulas)
    strongest = {
        (x.args[0], x.op[0]) if x.op in OPPOSITE and x.args[1].op == "num" else x: x
        for x in sorted(assumed, key=_strength)
    }
    assumed = [x for x in strongest.values() if x.free <= free(*formulas) | _sample_letters(declared)]
    setting = Setting((*assumed, *given, *asides), integers)
    if has_means(claim, *asides):  # the mean of a letter that is not random is that letter
        random = frozenset().union(*(random_letters(each, declared) for each in formulas))
        samples = [each for each in declared.samples if each.name in random]
        noise = {each.name: each.sigma for each in samples if each.sigma}
        setting = replace(
            setting, random=random, independent=tuple(frozenset({x.name}) for x in samples), subgaussian=noise
        )
    return Question(claim, setting, tuple(assumed), tuple(given), tuple(asides), using)


def _sample_letters(declared: Declared) -> frozenset[str]:
    return free(
        *(part for each in declared.samples for part in (*(each.ends or ()), each.mean, each.sigma) if part)
    )


def _of_samples(declared: Declared, formulas: list[Formula]) -> Iterator[Formula]:
    samples = {each.name: each for each in declared.samples}
    for part, around in occurrences(*formulas):
        if part.op in ("at", "var") and (sample := samples.get(part.name)):
            if sample.ends:
                yield throughout(
                    build("and", build("<=", sample.ends[0], part), build("<=", part, sample.ends[1])), around
                )
            if (
                sample.mean
                and has_means(formulas[0])
                and all(map(is_fixed_index, part.args))
                and _has_no_random_index(part, declared)
            ):
                yield throughout(build("==", mean(part), sample.mean), around)
