"""What we take for granted may say more than it seems to: m ≥ 1 bounds x, once m = log x."""

from ....formulas.chance import has_means
from ....formulas.terms import OPPOSITE, Formula, Term, build, rational, walk
from ...probability.setting import Setting
from ..outline.facts import reached
from .asking import GLANCE, Asker
from .cases import Declared, StepCase
from .defaults import has_a_value, usual, whole_letters
from .questions import Question


def presumed(case: StepCase, step: Formula, asked: Question) -> Formula | None:
    """The range of a letter that the step does not rest on, if that letter's definition may break it."""
    definitions = {fact.defined: fact for fact in case.facts if fact.defined}
    remote = definitions.keys() - reached(step.free, definitions.values())
    for limit in asked.assumed:
        if limit.op in OPPOSITE and limit.args[0].op == "var" and (letter := limit.args[0].name) in remote:
            meaning, integers = definitions[letter].formula, asked.setting.integers - {letter}
            known = (*usual([meaning], integers), *has_a_value(meaning), *asked.setting.assumptions)
            apart = Setting((*(x for x in known if letter not in x.free), meaning), integers)
            if not Asker().ask(apart, limit, GLANCE).proved:
                return limit
    return None


def void_root(step: Formula, declared: Declared) -> Term | None:
    """What stands under a root and is never positive, as log δ is. Granting it a value proves anything."""
    for part in walk(step):
        power = rational(part.args[1]) if part.op == "^" else None
        if not power or power.denominator % 2 or not any(x.op in ("log", "-") for x in walk(part.args[0])):
            continue
        claim = build("<=", part.args[0], 0)
        if claim.free <= step.free and not has_means(claim):
            integers = frozenset(whole_letters([claim]))
            known = tuple(declared.allowed((*usual([claim], integers), *has_a_value(claim))))
            if Asker().ask(Setting(known, integers), claim, GLANCE).proved:
                return part.args[0]
    return None
