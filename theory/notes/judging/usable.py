"""Which of the facts above a step it may use, given the verdicts on them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from ....formulas.chance import has_means
from ....formulas.terms import Node, anonymous, conjuncts, walk
from ..outline.facts import Premise, can_define, reached
from ..outline.links import Link
from ..reading.conventions import COMMON, PARAMETERS, is_random_by_custom, stem
from ..reading.symbols import Symbols
from .findings import Finding


def usable_facts(link: Link, symbols: Symbols, found: Mapping[int, Finding]) -> list[Premise]:
    """No slip, nothing that restates the step unproved, and no meaning that a letter has since lost."""
    claim = link.readings[0].formula
    own = {_shape(*claim.args), _shape(link.head or claim.args[0], claim.args[-1])}
    facts, established, seen = list[Premise](), set[Node](), set[Node]()
    held = {fact.formula for fact in link.facts if fact.reach != "outdated"}

    def is_free(fact: Premise) -> bool:
        return not any(found[k].using for k in fact.steps)

    for fact in link.facts:
        verdicts = {found[k].verdict if k in found else "undecided" for k in fact.steps}
        is_proved = verdicts == {"proved"}
        if fact.meanings:
            meanings = frozenset() if is_proved and is_free(fact) else fact.meanings.difference(fact.guards)
            fact = replace(fact, meanings=meanings)
        if is_proved and (fact.standing == "supposed" or (fact.standing == "event" and is_free(fact))):
            fact = replace(fact, standing="stated")
            established.update(conjuncts(fact.formula))
        if fact.guards:
            is_unconditional = is_proved and is_free(fact)
            fact = fact.under([] if is_unconditional else [x for x in fact.guards if x not in established])
        conclusion = fact.conclusion
        restates = (
            not is_proved and not fact.defined and len(fact.steps) <= 1 and _shape(*conclusion.args) in own
        )
        is_plain = is_proved and conclusion.free <= COMMON and is_free(fact)
        if is_plain and conclusion.op == "==":
            continue  # an identity adds nothing, and hinders the search for a witness
        is_in_its_chain = (
            len(fact.steps) == 1 and link.chain <= fact.steps[0] < link.number and conclusion.op != "=="
        )
        if (
            "slip" in verdicts
            or restates
            or is_in_its_chain
            or not fact.reading.laws <= link.readings[0].laws | {""}
        ):
            continue
        if fact.defined and any(map(is_random_by_custom, walk(fact.formula.args[1]))):
            facts = [x for x in facts if not x.is_of_a_fixed(fact.defined)]
        if fact.defined:
            facts = [x for x in facts if not any(_is_another_meaning(y, fact) for y in x.guards)]
        if fact.steps and _gives_a_next_value(conclusion):
            facts = [x for x in facts if x.guards != fact.guards or not _is_replaced(x, fact, verdicts)]
        old = next((each for each in facts if fact.defined and each.defined == fact.defined), None)
        if old and old.formula == fact.formula and old.reach != "outdated":
            continue
        if old and (is_proved or is_a_claim(fact, facts)) and old.formula != fact.formula:
            if not is_proved and len(fact.steps) <= 1 and _shape(*conclusion.args) in own:
                continue
            if not is_proved and link.chain > min(fact.steps, default=-1):
                facts = _doubted(facts, old)
            fact = fact.as_a_claim()
        elif old:
            facts = _retired(facts, old)
            fact = replace(fact, is_contested=not fact.is_announced)
        if not fact.defined and not fact.meanings <= held:
            fact = replace(fact, reach="outdated")
        is_redundant = is_proved and (conclusion.op == "==" or is_free(fact))
        if is_redundant and fact.standing == "stated" and not has_means(conclusion):
            fact = replace(fact, standing="derived")
        if fact.formula in seen:
            facts = [each for each in facts if each != fact]
        facts.append(fact)
        seen.add(fact.formula)
    facts = [x for x in facts if x.reach != "outdated" or _shape(*x.conclusion.args) not in own]
    random = symbols.corrections.random
    return [replace(x, general=x.general - random) if x.general and not x.defined else x for x in facts]


def _doubted(facts: list[Premise], old: Premise) -> list[Premise]:
    """An equation that is not proved may give its letter a new meaning, whatever words lead up to it."""
    return [
        replace(x, reach="outdated") if x is old or (not x.defined and old.formula in x.meanings) else x
        for x in facts
    ]


def _retired(facts: list[Premise], old: Premise) -> list[Premise]:
    """The facts without a replaced definition, and without what was said of the letters that rest on it."""
    definitions = [x for x in facts if x.defined]
    kept = [
        x
        for x in facts
        if x is not old and (x.defined or old.defined not in reached(x.formula.free, definitions))
    ]
    return _doubted(kept, old)


def _is_another_meaning(guard: Node, definition: Premise) -> bool:
    head, meaning = definition.formula.args
    return guard.op == "==" and guard.args[0] == head and _shape(guard.args[1]) != _shape(meaning)


def _gives_a_next_value(formula: Node) -> bool:
    return formula.op == "==" and formula.args[0].op == "at" and not can_define(formula)


def _is_replaced(old: Premise, new: Premise, verdicts: set[str]) -> bool:
    """Whether both give the same member its value. Together, two such rules would prove nonsense."""
    head, value = new.conclusion.args
    if old.conclusion.op != "==" or set(old.steps) & set(new.steps):
        return False
    is_a_new_rule = verdicts == {"definition"} and old.defined == head.name and head.name in value.free
    return old.conclusion.args[0] == head or is_a_new_rule


def is_a_claim(equation: Premise, facts: Sequence[Premise]) -> bool:
    """Whether "x = …" says more of a letter that has its meaning, and gives it no new one."""
    is_chosen = stem(equation.formula.args[0].name) in PARAMETERS and not equation.general
    rivals = (x for x in facts if x.defined == equation.defined and not equation.is_another_number_for(x))
    return not (equation.is_announced or is_chosen) and any(rivals)


@lru_cache(maxsize=2_000)
def _shape(*sides: Node) -> frozenset[object]:
    """The sides of a relation, whatever the order of their terms and factors."""

    def unordered(node: Node) -> object:
        if node.op not in ("+", "*"):
            return node.op, node.name, node.value, tuple(map(unordered, node.args))
        parts, waiting = list[str](), [node]
        while waiting:
            part = waiting.pop()
            waiting += part.args if part.op == node.op else ()
            parts += [] if part.op == node.op else [repr(unordered(part))]
        return node.op, tuple(sorted(parts))

    return frozenset(unordered(anonymous(side)) for side in sides)
