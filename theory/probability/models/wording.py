"""A small model as text that a reader can check on paper."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import ctx, fmpq

from ....formulas.printer import text
from ....formulas.terms import OPPOSITE, Formula, Node, free, instance, num, substitute
from ...kernel.trusted.budget import Budget, Exhausted
from ...kernel.trusted.evaluate import Number, Undefined, Unsure
from ..setting import Setting
from .exact import Drawn, ExactModel
from .model import OF_THE_RUN, History, LetterAt, ShortPolicy, SmallModel
from .standing import BITS, STEPS

LONGEST_FRACTION = 9  # characters
OUT_OF_RANGE = " {} is outside its range, so it is 0. Pulls are at times 0..T-1, and an arm has T rewards."


def listed(setting: Setting, model: SmallModel, claim: Formula) -> dict[str, str]:
    """Each part of the model, by name."""
    parts = {str(member): str(x) for member, x in model.constants.items()}
    parts |= {name: text(term) for name, term in model.solved.items()}
    for outcomes in dict.fromkeys(law.outcomes for law in model.laws):
        alike = [_tuple(law.members) for law in model.laws if law.outcomes == outcomes]
        shown = _law([(chance, _tuple(values)) for chance, values in outcomes])
        apart = len(outcomes) > 1 and sum(len(law.outcomes) > 1 for law in model.laws) > 1
        parts[", ".join(alike)] = f"{'each ' * (len(alike) > 1)}{shown}{', independently' * apart}"
    if all(reward in (0, 1) for law in model.arms for _, reward in law):
        means = [sum(chance * reward for chance, reward in law) for law in model.arms]
        parts |= {"arms": f"Bernoulli({', '.join(map(str, means))})"} if means else {}
    else:
        parts |= {f"X[{arm}, n]": _law(law) for arm, law in enumerate(model.arms, 1)}
    if setting.bandit and not setting.policy and free(claim, *setting.assumptions) & OF_THE_RUN:
        parts["policy"] = _policy(model.policy)
    return parts


def described(parts: Mapping[str, str]) -> str:
    """The parts of a model as one sentence, without its full stop."""
    return "; ".join(f"{name} = {value}" for name, value in parts.items())


def _tuple(items: Sequence[object]) -> str:
    return str(items[0]) if len(items) == 1 else f"({', '.join(map(str, items))})"


def _series(items: Sequence[object], word: str) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} {word} {last}" if others else last


def _law(outcomes: Sequence[tuple[Fraction, object]]) -> str:
    chances, values = zip(*outcomes, strict=True)
    if len(outcomes) == 1:
        return f"{values[0]} always"
    likely = "equally likely" if len(set(chances)) == 1 else f"with chances {_series(chances, 'and')}"
    return f"{_series(values, 'or')}, {likely}"


def _policy(policy: ShortPolicy) -> str:
    if not policy.switches:
        return f"always pull arm {policy.first}"
    changes = []
    for arm in sorted(set(policy.switches.values())):
        histories = dict.fromkeys(history for (_, history), to in policy.switches.items() if to == arm)
        shown = [_history(each) if policy.ordered else _tally(each) for each in histories]
        changes.append(f"to arm {arm} after {_series(shown, 'or')}")
    key = " (arm: reward)" if policy.ordered else ""
    return f"pull arm {policy.first}, and change only {_series(changes, 'and')}{key}"


def _history(history: History) -> str:
    return f"[{', '.join(f'{arm}: {reward}' for arm, reward in history)}]"


def _tally(history: History) -> str:
    arms = sorted({arm for arm, _ in history})
    rewards = {arm: [reward for pulled, reward in history if pulled == arm] for arm in arms}
    return f"[{', '.join(f'arm {arm} paid {sum(xs)} in {len(xs)}' for arm, xs in rewards.items())}]"


def failure(setting: Setting, claim: Formula, model: SmallModel) -> tuple[str, float | None, float | None]:
    """A sentence on which comparison fails, and on which outcome; and the values of its sides."""
    exactly, whole = ExactModel(setting, model, Budget(3 * STEPS)), substitute(claim, model.solved)
    with ctx.workprec(BITS), suppress(Unsure, Exhausted, Undefined):
        for _, found, drawn in exactly.outcomes(lambda: _broken(exactly, whole)):
            if found:
                part, sides = found
                which = "The claim" if part == whole else text(part)
                opening = f"{which} is false{_outcome(drawn, model)}"
                closing = OUT_OF_RANGE.format(exactly.out_of_range) if exactly.out_of_range else ""
                if not sides:
                    return f"{opening}.{closing}", None, None
                left, right = sides
                digits = (
                    next((n for n in range(5, 16) if f"{float(left):.{n}g}" != f"{float(right):.{n}g}"), 4)
                    + 1
                )
                shown = (
                    f"the left side is {_number(left, digits)} and the right side is {_number(right, digits)}"
                )
                return f"{opening}: {shown}.{closing}", float(left), float(right)
    return "The claim is false there.", None, None


def _broken(exactly: ExactModel, formula: Formula) -> tuple[Node, list[Number]] | None:
    """The smallest part that makes the formula fail on this outcome, with the values of its sides."""
    if formula.op in ("and", "forall"):
        if formula.op == "and":
            parts = iter(formula.args)
        else:
            first, last = (int(exactly.value(limit).p) for limit in formula.args[:2])
            parts = (instance(formula, num(index)) for index in range(first, last + 1))
        return next(filter(None, (_broken(exactly, part) for part in parts)), None)
    if formula.op == "=>":
        return _broken(exactly, formula.args[1]) if exactly.holds(formula.args[0]) else None
    if exactly.holds(formula):
        return None
    return formula, [exactly.value(side) for side in formula.args if formula.op in OPPOSITE]


def _outcome(drawn: Drawn, model: SmallModel) -> str:
    facts = [
        f"{source} = {value}"
        for source, value in drawn.items()
        if isinstance(source, LetterAt) and (value or source.name != "Coin")
    ]
    facts += [
        f"{_tuple(law.members)} = {_tuple(drawn[law.members])}" for law in model.laws if law.members in drawn
    ]
    return f" when {_series(facts, 'and')}" if facts else ""


def _number(value: Number, digits: int) -> str:
    if isinstance(value, fmpq) and len(str(value)) <= LONGEST_FRACTION:
        return str(value)
    return f"about {float(value):.{digits}g}"
