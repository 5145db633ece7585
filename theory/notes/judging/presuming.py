"""A usual range says more than it seems to, once its letter has a definition: m = log x ≥ 1 bounds x."""

from ....formulas.terms import OPPOSITE, Formula
from ...probability.setting import Setting
from ..outline.facts import reached
from .asking import GLANCE, Asker
from .cases import StepCase
from .defaults import has_a_value, usual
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
