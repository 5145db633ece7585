"""A lemma at other values: the one way in which a result moves between settings."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

from ....formulas.terms import (
    Family,
    Formula,
    Node,
    Term,
    anonymous,
    build,
    free,
    is_formula,
    is_integer,
    substitute,
    unused,
    var,
    walk,
)
from ...kernel.trusted.rules import require
from ..setting import Setting
from . import cells
from .bandit import fixed_letters
from .means import Grade, Guards, implication, parts, under_a_mean
from .scope import Inference, Scope

Values = Mapping[str, Term | Family]


@dataclass(frozen=True)
class Lemma:
    """A statement that holds in its setting. Whoever supplies it vouches for that.

    With `free_laws`, the means in its proof exist once its random letters have the grade that it `needs`.
    """

    setting: Setting
    statement: Formula
    name: str = ""
    free_laws: bool = False
    needs: Grade = Grade.LIGHT


def instance(scope: Scope, lemma: Lemma, values: Values, guards: Guards = ()) -> Inference:
    """The lemma's statement wherever the guards hold, with terms for its letters. Other letters stay.

    Its assumptions about constants must hold where the guards do, and the others on every outcome.
    """
    there, here = lemma.setting, scope.setting
    statement, *assumptions = stated = [anonymous(each) for each in (lemma.statement, *there.assumptions)]
    _require_the_same_bandit(there, here)
    require(
        fixed_letters(there).isdisjoint(values)
        and values.keys() <= free(*stated, *there.subgaussian.values())
    )
    members = _members(stated, values)
    sure = [each for each in assumptions if there.varies(each)]
    constant = (under_a_mean(*stated) | free(*sure, *there.subgaussian.values())) - there.random
    for name, (member, indices) in members.items():
        require(name not in constant or not here.varies(member))
        require(not is_integer(var(name), there.integers) or is_integer(member, here.integers))
        _require_constant_indices(here, stated, values, name, indices, member)
    premises = [substitute(each, values) for each in sure]
    premises += [implication(guards, substitute(each, values)) for each in assumptions if each not in sure]
    for name, sigma in there.subgaussian.items():
        require(
            name not in values and name in here.subgaussian and not here.varies(substitute(sigma, values))
        )
        premises.append(build("<=", here.subgaussian[name] ** 2, substitute(sigma, values) ** 2))
    for line in there.independent:
        premises += _independent(scope, [members[name] for name in sorted(line) if name in members])
    needs = tuple(
        (substitute(letter, values), tuple(substitute(guard, values) for guard in around), lemma.needs)
        for node in (stated if lemma.free_laws else ())
        for letter, around in _every_letter(
            there, node, scope.names.union(*(x.free for x in values.values()))
        )
    )
    conclusion = implication(guards, substitute(statement, values))
    return Inference("a lemma", conclusion, tuple(premises), lemma.name, needs)


def _every_letter(setting: Setting, node: Node, taken: Set[str], guards: Guards = ()) -> Iterator[cells.Read]:
    """Each random letter, under a mean or not."""
    for part, around in parts(node, taken, guards):
        if part.op == "E":
            yield from _every_letter(setting, part.args[0], taken, around)
        elif part.op in ("var", "at") and part.name in setting.random:
            yield part, around


def _require_the_same_bandit(there: Setting, here: Setting) -> None:
    if there.bandit:
        require(here.bandit and there.policy in (None, here.policy))
        require(("X" in there.subgaussian) == ("X" in here.subgaussian))
        require(there.integers & fixed_letters(there) <= here.integers)


def _members(stated: list[Formula], values: Values) -> dict[str, tuple[Term, tuple[str, ...]]]:
    """What each free letter of the lemma becomes, and new names for its indices there."""
    members: dict[str, tuple[Term, tuple[str, ...]]] = {}
    taken = free(*stated).union(*(value.free for value in values.values()))
    for part in walk(*stated):
        if part.op in ("var", "at") and part.name in free(*stated):
            indices = tuple(unused(f"%{k}_", taken) for k in range(len(part.args)))
            value = values.get(part.name)
            require(value is None or len(indices) == (len(value.indices) if isinstance(value, Family) else 0))
            require(part.op == "at" or not isinstance(value, Family))
            members[part.name] = substitute(part.with_args(*map(var, indices)), values), indices
            require(not is_formula(members[part.name][0]))
    return members


def _require_constant_indices(
    here: Setting, stated: list[Formula], values: Values, name: str, indices: tuple[str, ...], member: Term
) -> None:
    """An index that the new member has under a mean must not be random, or the mean would take it in."""
    for part in (part for part in walk(*stated) if part.op == "at" and part.name == name):
        for index, arg in zip(indices, part.args, strict=True):
            require(index not in under_a_mean(member) or not here.varies(substitute(arg, values)))


def _independent(scope: Scope, members: list[tuple[Term, tuple[str, ...]]]) -> Iterator[Formula]:
    """Conditions under which the terms, at all their indices, read different draws of one line."""
    setting, taken = scope.setting, {*scope.names, *free(*(member for member, _ in members))}
    line = cells.line_of(setting, *(member for member, _ in members))

    def anywhere(member: Term, indices: tuple[str, ...]) -> tuple[Term, list[Term]]:
        fresh: list[Term] = []
        for _ in indices:
            fresh.append(var(unused("%", taken)))
            taken.add(fresh[-1].name)
        return substitute(member, dict(zip(indices, fresh, strict=True))), fresh

    for one, other in combinations(members, 2):
        yield from cells.apart(setting, anywhere(*one)[0], anywhere(*other)[0], taken, line)
    for family in (each for each in members if each[1]):
        (one, at), (other, elsewhere) = anywhere(*family), anywhere(*family)
        differences = (build("!=", i, j) for i, j in zip(at, elsewhere, strict=True))
        distinct = reduce(lambda a, b: build("or", a, b), differences)
        yield from (build("=>", distinct, each) for each in cells.apart(setting, one, other, taken, line))
