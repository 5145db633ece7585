"""Which letters are random, since notes never say."""

from collections.abc import Iterator
from dataclasses import replace

from ....formulas.chance import has_means
from ....formulas.terms import BINDERS, Formula, Node, free, walk
from ...probability.setting import Setting
from ..reading.conventions import (
    ARMS,
    MEANS,
    PARAMETERS,
    ROUNDS,
    family,
    is_random_by_custom,
    stem,
)
from .cases import Declared, StepCase


def random_letters(formula: Formula, declared: Declared) -> frozenset[str]:
    """A letter within a mean is random, unless it is a usual constant or also stands outside every mean."""
    means = [part for part in walk(formula) if part.op == "E"]
    letters = [part for part in walk(formula) if part.op in ("var", "at") and part.name in formula.free]
    outside = {part.name for part in _outside_means(formula)}
    inside = free(*means)

    random = {
        x.name
        for x in letters
        if is_random_by_custom(x) or (x.name in inside - outside and not _is_fixed(x.name, x.op == "at"))
    }
    random |= {name for name, parts in declared.made if any(not _is_fixed(x, False) for x in parts)}
    random |= {each.name for each in declared.samples} | formula.free.intersection(declared.varying)
    for part in (each for each in means if each.free.isdisjoint(random)):
        limits = free(*(limit for x in walk(part) if x.op in BINDERS for limit in x.args[:2])) & outside
        lone = {x.name for x in walk(part) if x.op in ("var", "at")} & formula.free - limits
        random |= lone - outside - MEANS - {"K", "T"} or lone - MEANS - {"K", "T"} or lone - MEANS
    return frozenset(random.union(declared.random).difference(declared.constants))


def _outside_means(node: Node) -> Iterator[Node]:
    if node.op != "E":
        yield node
        for arg in node.args:
            yield from _outside_means(arg)


def _is_fixed(name: str, is_family: bool) -> bool:
    return family(name) in MEANS or (
        not is_family and (stem(name) in PARAMETERS | ROUNDS or (stem(name) in ARMS and name.islower()))
    )


def random_in(case: StepCase, step: Formula) -> frozenset[str]:
    """The letters that may be random in a step and the facts above it.

    That includes each that no formula with a mean shows to be constant, and each that such a one defines.
    """
    formulas, declared = [step, *(fact.formula for fact in case.facts)], case.declared
    definitions = {fact.defined: fact.formula.args[1] for fact in case.facts if fact.defined}
    with_means = [each for each in formulas if has_means(each)]
    unseen = free(*formulas) - free(*with_means) - {*declared.constants, *dict(declared.made), *definitions}
    random = {x.name for x in walk(*formulas) if x.name in unseen and not _is_fixed(x.name, x.op == "at")}
    means = {name for name, body in definitions.items() if has_means(body)} - set(declared.random)

    true_means = {name for name in definitions if family(name) in MEANS - {"Delta"}}

    def with_the_defined(names: set[str]) -> set[str]:
        varies = Setting(random=frozenset(names)).varies
        more = {name for name, body in definitions.items() if name not in names | true_means and varies(body)}
        return with_the_defined(names | more) if more else names

    by_custom = {x.name for x in walk(*formulas) if is_random_by_custom(x)} - set(declared.constants)
    declared = replace(
        declared, varying=tuple(with_the_defined(random | by_custom - means | set(declared.varying)))
    )
    random = random.union(*(random_letters(each, declared) for each in formulas))
    if has_means(step):  # the step's own use of a letter comes first
        outside = {part.name for part in _outside_means(step)} & free(*(x for x in walk(step) if x.op == "E"))
        random -= outside - random_letters(
            step, replace(case.declared, varying=(*definitions, *case.declared.varying))
        )
    return frozenset(with_the_defined(random - means))
