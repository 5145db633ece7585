"""Settings and their statements, from the text that a user writes."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ...formulas.parser import parse, parse_term, read, refuse_double_use
from ...formulas.printer import text
from ...formulas.terms import BINDERS, Family, Formula, Node, build, free, is_formula, var, walk
from ...runtime.errors import BadInput
from ...runtime.killable import send_by_value
from ..kernel.api import Statement, listed, names
from ..kernel.problems import plain_names, refuse_misreadings
from .setting import ANY_POLICY, BANDIT_CONSTANTS, BANDIT_INTEGERS, CHANCE, COINS, Setting
from .trusted.bandit import fixed_letters
from .trusted.definitions import named_policy
from .trusted.means import under_a_mean
from .trusted.policies import choices

if TYPE_CHECKING:
    from ...reference import Described

Names = Iterable[str] | str


def read_setting(
    *,
    assume: Iterable[Statement] | Statement = (),
    integer: Names = (),
    random: Names = (),
    independent: Iterable[Names] | str = (),
    bandit: "Described | bool | None" = None,
    subgaussian: Mapping[str, str] | None = None,
    let: Mapping[str, str] | None = None,
    variables: Iterable[str] = (),
) -> Setting:
    """The setting that these declarations describe.

    Each item of `independent` is one line, such as "X, Y". `bandit` is a policy, or "any" or True.
    `let` maps "m", "b[n]" or "miss[a, n]" to a term or a formula, which may use the earlier names.
    """
    policy = None if isinstance(bandit, bool) or bandit in (None, "", ANY_POLICY) else named_policy(bandit)
    send_by_value(getattr(bandit, "build", bandit))
    lines = tuple(map(names, [independent] if isinstance(independent, str) else independent))
    noise = {parse_term(letter).name: parse_term(sigma) for letter, sigma in (subgaussian or {}).items()}
    setting = Setting(
        (), names(integer), names(random).union(*lines, noise), lines, bool(bandit), policy, noise
    )
    if bandit:
        setting = _with_bandit(setting)
    for letter, sigma in noise.items():
        if setting.varies(sigma):
            raise BadInput(f"The sub-Gaussian constant of {letter}, {text(sigma)}, must not be random.")
        if any(part.op == "at" and free(*part.args) for part in walk(sigma)):
            raise BadInput(
                f"All members of {letter} share one sub-Gaussian constant; give the largest a name."
            )
    stated = listed(assume)
    variables = plain_names([*stated, *(let or {}).values()]).union(variables)
    for name, meaning in (let or {}).items():
        setting = with_let(setting, name, meaning, variables)
    assumptions = tuple(_expanded(setting, each, variables) for each in stated)
    refuse_double_use(*assumptions)
    refuse_misreadings(assumptions, (), setting.integers, setting.random, fixed_letters(setting))
    return replace(setting, assumptions=assumptions)


def _with_bandit(setting: Setting) -> Setting:
    rule = setting.policy and setting.policy.rule
    weighted = bool(rule and choices(rule).weighted) and "X" not in setting.subgaussian
    setting = replace(setting, weighted=weighted)
    coins, own = setting.coins, {*setting.of_the_run, *setting.coins}
    ranges = setting.parameters
    whole = (name for name, allowed in ranges.items() if allowed.whole)
    if constant := sorted(setting.random & {*BANDIT_CONSTANTS, *ranges}):
        raise BadInput(f"In a bandit, {constant[0]} is a constant; give the random letter another name.")
    if fixed := sorted(
        own.intersection(set[str]().union(*setting.independent, setting.subgaussian.keys() - {"X"}))
    ):
        raise BadInput(
            f"The bandit fixes the law of {fixed[0]}; only its rewards X can be declared sub-Gaussian."
        )
    return replace(
        setting, random=setting.random | own, integers=setting.integers.union(BANDIT_INTEGERS, coins, whole)
    )


def with_let(setting: Setting, name: str, meaning: str, variables: Iterable[str] = ()) -> Setting:
    """The setting in which `name`, such as "b[n]", stands for a term or a formula."""
    head = parse_term(name)
    indices = tuple(index.name for index in head.args if index.op == "var")
    if head.op not in ("var", "at") or len(set(indices)) != len(head.args):
        raise BadInput(f"Cannot define {name!r}; write a name, or a name with indices such as b[a, n].")
    body = setting.expand(as_written(setting, meaning, {*variables, *indices}))
    used = {part.name for part in walk(body, *setting.assumptions)}.union(
        *(x.free for x in setting.lets.values())
    )
    if head.name in {*used, *setting.lets, *setting.random, *fixed_letters(setting)}:
        raise BadInput(f"{head.name} is already in use, so `let` cannot define it; choose another name.")
    if clash := sorted(setting.random.intersection(indices)):
        raise BadInput(f"{clash[0]} is random; give the index of {head.name} another name.")
    value = Family(indices, body) if indices or is_formula(body) else body
    return replace(setting, lets={**setting.lets, head.name: value})


def as_written(setting: Setting, statement: str | Node, variables: Iterable[str] = ()) -> Node:
    """A formula or a term with the names of `lets` still in it, for showing."""
    events = {name for name, x in setting.lets.items() if isinstance(x, Family) and is_formula(x.member)}
    arities = setting.bandit_letters
    arities |= {name: len(x.indices) if isinstance(x, Family) else 0 for name, x in setting.lets.items()}
    alone = {name for name, count in arities.items() if not count}
    assumed = {part.name for part in walk(*setting.assumptions) if part.op == "var"}
    node = read(statement, {*variables, *alone, *assumed, *(setting.random - arities.keys())}, events)
    for part in walk(node):
        if part.op in BINDERS:
            _refuse_capture(setting, part, arities)
        elif isinstance(meaning := setting.lets.get(part.name), Family) and any(
            index in under_a_mean(meaning.member) and setting.varies(setting.expand(arg))
            for index, arg in zip(meaning.indices, part.args, strict=False)
        ):
            raise BadInput(
                f"{text(part)} is ambiguous, as its random index would come under a mean; write the mean out."
            )
        elif arities.get(part.name, len(part.args)) != len(part.args):
            count = arities[part.name]
            raise BadInput(f"{part.name} takes {count or 'no'} ind{'ex' if count == 1 else 'ices'} here.")
    return node


def read_statement(setting: Setting, statement: Statement, variables: Iterable[str] = ()) -> Formula:
    """The formula that the text states, with every `let` expanded."""
    formula = _expanded(setting, statement, variables)
    alone = {part.name for part in walk(formula) if part.op == "var"} & formula.free
    if lone := sorted(name for name in alone if frozenset({name}) in setting.independent):
        raise BadInput(
            f"'independent {lone[0]}' says nothing, as {lone[0]} is not a family; "
            "name all that are independent on one line, as in 'independent X, Y'."
        )
    refuse_double_use(formula, *setting.assumptions)
    refuse_misreadings(
        setting.assumptions, [formula], setting.integers, setting.random, fixed_letters(setting)
    )
    return formula


def _expanded(setting: Setting, statement: Statement, variables: Iterable[str]) -> Formula:
    written = as_written(setting, statement, variables)
    formula = setting.expand(written if is_formula(written) else parse(text(written)))
    undefined = {*COINS, CHANCE} - setting.random if setting.bandit else set[str]()
    for part in walk(formula):
        if part.op == "var" and part.name in ("E", "Var") and setting.random:
            raise BadInput(f"{part.name} is an operator here; write {part.name}[...] around its operand.")
        if part.op == "at" and part.name in undefined:
            raise BadInput(
                f"This bandit has no {part.name}; a named policy has Coin and Draw, and exponential weights "
                "on rewards in [0, 1] have Chance."
            )
        if part.op == "E" and not part.free & setting.random:
            raise BadInput(f"{text(part)} has no random letter; declare one, as in 'random X'.")
    return formula


def _refuse_capture(setting: Setting, binder: Node, reserved: Mapping[str, int]) -> None:
    index = binder.name
    if index in setting.random or index in reserved:
        raise BadInput(f"{index} has a meaning here, so it cannot be an index; choose another name.")
    for name in sorted(binder.args[2].free & setting.lets.keys()):
        if index in setting.lets[name].free:
            member = text(build("at", var(index), name=name))
            raise BadInput(f"{name} is ambiguous where {index} is an index; define it as {member}.")
