"""What is true of a named policy's choices. Each fact takes its formulas from the policy's one definition."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ....formulas.parser import parse
from ....formulas.terms import ONE, ZERO, Family, Formula, Term, build, substitute, var
from ...kernel.trusted.rules import require
from .scope import Inference, Scope

if TYPE_CHECKING:
    from ....reference import Elimination, Index, Weights

# A policy begins with w pulls of each arm in turn, so its rule starts at time t0 = K*w.
ONE_PULL_EACH = {"warm": "I[t] == t + 1 for t in 0..min(K, T)-1"}
SEVERAL_PULLS_EACH = {"warm": "I[t] == a for a in 1..K, t in (a-1)*w..min(a*w, T)-1"}
WARM_START = {
    "tried": "N[t, a] >= w for t in t0..T, a in 1..K",
    "even": "t0 <= T => N[t0, a] == w for a in 1..K",
}
HIGHEST = "index[t, a] <= index[t, I[t]]"
ALWAYS = {"rule": f"{HIGHEST} for t in t0..T-1, a in 1..K"}
ONCE = {
    "rule": "t0 < T => index[t0, a] <= index[t0, I[t0]] for a in 1..K",
    "kept": "I[t] == I[t0] for t in t0..T-1",
}
EXPLORING = {
    "rule": f"Coin[t] == 0 => {HIGHEST} for t in t0..T-1, a in 1..K",
    "explores": "Coin[t] == 1 => I[t] == Draw[t] for t in t0..T-1",
    "coins": "0 <= Coin[t] <= 1 for t in 0..T-1",
    "draws": "1 <= Draw[t] <= K for t in 0..T-1",
    "rate": "P(Coin[t] == 1) == explore[t] for t in t0..T-1",
    "uniform": "P(Draw[t] == a) == 1/K for t in 0..T-1, a in 1..K",
}
WEIGHING = {
    "chances": "Chance[t, a] > 0 for t in 0..T-1, a in 1..K",
    "weights": "Chance[t, a] == weight[t, a]/Sum(weight[t, b], (b, 1, K)) for t in 0..T-1, a in 1..K",
}
# The arm that is pulled has outlasted as many rounds as it has had pulls. An arm with fewer was dropped.
ELIMINATING = {
    "rule": "1 <= N[t, I[t]] <= N[t, a] => lower[a, N[t, I[t]]] <= upper[I[t], N[t, I[t]]]"
    " for t in 0..T-1, a in 1..K",
    "dropped": "N[t, a] < N[t, I[t]] => N[t, a] >= 1"
    " and (upper[a, N[t, a]] < lower[b, N[t, a]] for some b in 1..K) for t in 0..T-1, a in 1..K",
}

TIME, ARM, COUNT = var("%t"), var("%a"), var("%n")


@dataclass(frozen=True)
class Choices:
    """A policy's facts by name, the premises of each, and the formulas that stand for their short names."""

    facts: dict[str, str]
    formulas: dict[str, Term | Family]
    premises: dict[str, tuple[str, ...]] = field(default_factory=dict[str, tuple[str, ...]])
    weighted: bool = False  # whether they speak of `Chance`


def choices(rule: "Index | Weights | Elimination") -> Choices:
    from ....reference import Index, Weights

    if isinstance(rule, Index):
        return _by_an_index(rule)
    return _by_weights(rule) if isinstance(rule, Weights) else _by_elimination(rule)


def fact(scope: Scope, known: Choices, name: str) -> Inference:
    """One fact about the choices of the setting's policy."""
    warm_start = known.formulas.get("w", ZERO)
    require(not isinstance(warm_start, Family) and scope.is_whole_constant(warm_start))
    require(known.weighted == scope.setting.weighted)

    def filled(written: str) -> Formula:
        return substitute(parse(written), known.formulas)

    premises = tuple(map(filled, known.premises.get(name, ())))
    return Inference("the policy's rule", filled(known.facts[name]), premises)


def _by_an_index(rule: "Index") -> Choices:
    warm = {} if rule.warm_start == ZERO else ONE_PULL_EACH if rule.warm_start == ONE else SEVERAL_PULLS_EACH
    later = ONCE if rule.commit else ALWAYS if rule.explore == ZERO else EXPLORING
    facts, letters = warm | (WARM_START if warm else {}) | later, _of_an_arm(_at("N", TIME, ARM))
    if not warm and rule.initial is not None:
        letters["mean"] += rule.initial * build("ind", build("==", letters["N"], 0))
    elif not warm and "mean" in rule.index.free:
        del facts["rule"]
    each: Term = rule.warm_start
    formulas: dict[str, Term | Family] = {
        "w": each,
        "t0": {ZERO: ZERO, ONE: var("K")}.get(each, var("K") * each),
        "index": Family((TIME.name, ARM.name), substitute(rule.index, {"t": TIME, **letters})),
        "explore": Family(("t",), rule.explore),
    }
    begun = ("w >= 1",) if warm else ()
    premises = dict.fromkeys(facts, begun) | {"rate": (*begun, "0 <= explore[t] <= 1 for t in t0..T-1")}
    return Choices(facts, formulas, premises)


def _by_weights(rule: "Weights") -> Choices:
    totals = {
        name: build("sum", 0, TIME - 1, substitute(term.args[1], _of_a_pull()), name="#j")
        for name, term in rule.memory.items()
    }
    weight = Family((TIME.name, ARM.name), substitute(rule.weight, totals))
    return Choices(WEIGHING, {"weight": weight}, weighted=True)


def _by_elimination(rule: "Elimination") -> Choices:
    letters, indices = _of_an_arm(COUNT), (ARM.name, COUNT.name)
    mean, radius = letters["mean"], substitute(rule.radius, letters)
    formulas: dict[str, Term | Family] = {
        "lower": Family(indices, mean - radius),
        "upper": Family(indices, mean + radius),
    }
    ordered = ("lower[a, n] <= upper[a, n] for a in 1..K, n in 1..T",)
    return Choices(ELIMINATING, formulas, dict.fromkeys(ELIMINATING, ordered))


def _at(name: str, *indices: Term) -> Term:
    return build("at", *indices, name=name)


def _of_an_arm(count: Term) -> dict[str, Term]:
    """A rule's letters for `ARM`, once it has had this many pulls."""
    mean = _at("Xbar", ARM, count)
    return {"N": count, "mean": mean, "S": count * mean}


def _of_a_pull() -> dict[str, Term]:
    """A rule's letters for `ARM`, at the pull of time #j."""
    time = var("#j")
    pulled = build("ind", build("==", _at("I", time), ARM))
    return {"pulled": pulled, "reward": _at("Y", time), "chance": _at("Chance", time, ARM)}
