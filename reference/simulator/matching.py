"""Which chooser plays a policy, and with which of its formulas. It goes by the form of the rule alone."""

import functools
import itertools
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from fractions import Fraction

from ...formulas.arrays import evaluate, function_of, with_values
from ...formulas.terms import ONE, ZERO, Term, build, substitute, var
from ..compiler.layout import (
    BETA_ROW,
    BLOCK,
    BRANCH_BYTES,
    COLUMNS,
    LANES,
    LINEAR_LANES,
    NORMAL_ROW,
    ROUND_ROW,
    WEIGHT_ROW,
    Arguments,
    IndexForm,
    model_rows,
)
from ..policies import kl_ucb
from ..rules.interface import Policy
from ..rules.kinds import (
    Formula,
    IndexPolicy,
    SamplingPolicy,
    TablePolicy,
    one,
    sample_mean,
    upper_bound,
    zero,
)
from ..rules.linear import LinearPolicy
from ..rules.written.general import EliminationPolicy, NormalPolicy, WeightPolicy

MASK_ARMS = 63
OF_A_PULL = ("reward", "pulled", "chance", "average")
OF_COUNTS = frozenset({"S", "N", "mean"})

CELLS_IN_CACHE = 8192
CELLS_IN_MEMORY = 2**19

Stages = Mapping[str, tuple[Formula, Arguments]]


@dataclass(frozen=True)
class Loop:
    chooser: str
    """A module of `choosers`."""
    stages: Stages
    fields: Mapping[str, float] = field(default_factory=dict[str, float])
    """These and the stages are named as in the plan."""
    row_bytes: int = 0
    """Of the row that each arm has in the scratch memory."""
    lane_bytes: int = 0
    """Of what each lane has there."""
    arm_cost: float = 0.0
    """Roughly what each arm adds to a choice, in pulls of an index on two arms."""
    pull_cost: float = 1.0
    most_lanes: int = LANES

    def lanes(self, arms: int) -> int:
        """How many runs advance together. Rows are read in order, and need not stay in the cache."""
        fitting = max(1, (CELLS_IN_MEMORY if self.row_bytes else CELLS_IN_CACHE) // arms)
        return min(self.most_lanes, 2 ** (fitting.bit_length() - 1))


def loop_of(policy: Policy) -> Loop | None:
    """None if the policy has no compiled loop. A subclass has none, since it may change the rule."""
    if type(policy) is IndexPolicy:
        return _index(policy)
    if type(policy) is TablePolicy and policy.arms <= MASK_ARMS:
        return Loop(
            "table", {"index": (policy.best, Arguments.COUNTS)}, lane_bytes=16 * policy.arms, arm_cost=4
        )
    if type(policy) is SamplingPolicy:
        return _race("beta", policy.alpha, (policy.beta, Arguments.BOTH), *map(float, policy.shapes(0, 0)))
    if type(policy) is NormalPolicy:
        return _normal(policy)
    if type(policy) is WeightPolicy:
        return _weights(policy)
    if type(policy) is EliminationPolicy and policy.radius.free <= {"N"} and not policy.warm_start:
        return _elimination(policy.radius)
    return _linear(policy) if type(policy) is LinearPolicy and policy.features else None


@functools.lru_cache(maxsize=64)
def _elimination(radius: Term) -> Loop:
    stages = {"level": (function_of(radius, ("N",)), Arguments.FIRST)}
    return Loop("elimination", stages, {"whole_runs": True}, ROUND_ROW.itemsize, pull_cost=0.25)


def _linear(policy: LinearPolicy) -> Loop | None:
    """Each arm has the rows of its model and two more. The rest take no more than three arms would."""
    model = model_rows(policy.features)
    if (policy.arms + 3) * model * COLUMNS > 16 * CELLS_IN_MEMORY:
        return None
    return Loop(
        "linear",
        {},
        {"alpha": policy.alpha},
        row_bytes=8 * COLUMNS * (model + 2),
        arm_cost=model / 16,
        most_lanes=LINEAR_LANES,
    )


def _index(policy: IndexPolicy) -> Loop:
    stages = {
        "level": (policy.level, Arguments.FIRST),
        "index": (policy.index, Arguments.ALL),
        "explore": (policy.explore, Arguments.FIRST),
    }
    of_means = policy.estimator is sample_mean
    is_kl = policy.index is kl_ucb.kl_bound and policy.width is kl_ucb.width and of_means
    if is_kl and policy.warm_start and policy.explore is zero:
        return Loop("divergence", stages, {"commit": policy.commit, "keeps_means": True}, arm_cost=0.2)
    if not of_means:
        stages["estimate"] = policy.estimator, Arguments.BOTH
    if policy.width is not zero:
        stages["width"] = policy.width, Arguments.SECOND
    changing = IndexForm.LINEAR_INDEX if policy.index is upper_bound else IndexForm.CHANGING_INDEX
    fields = {
        "rule": (rule := IndexForm.STEADY_INDEX if policy.level is one else changing),
        "initial_estimate": policy.initial,
        "commit": policy.commit,
        "keeps_means": of_means,
        "default_index": policy.index is upper_bound,
    }
    return Loop(
        "index",
        stages,
        fields,
        arm_cost=4 if rule is IndexForm.CHANGING_INDEX else 1 / max(16, policy.arms / 8),
    )


def _race(family: str, estimate: Formula, width: tuple[Formula, Arguments], *untried: float) -> Loop:
    return Loop(
        family,
        {"estimate": (estimate, Arguments.BOTH), "width": width},
        dict(zip(("initial_estimate", "initial_width"), untried, strict=True)),
        row_bytes=(BETA_ROW if family == "beta" else NORMAL_ROW).itemsize,
        arm_cost=0.5,
    )


@functools.lru_cache(maxsize=64)
def _normal(policy: NormalPolicy) -> Loop | None:
    rule = policy.rule
    mean, deviation = (
        with_values(term, policy.constants) for term in (policy.mean, policy.variance ** Fraction(1, 2))
    )
    if not (rule.by_counts and rule.explore == ZERO and mean.free | deviation.free <= OF_COUNTS):
        return None
    width = _of_counts(deviation), Arguments.BOTH
    if deviation.free <= {"N"}:  # which can be tabulated
        width = function_of(deviation, ("N",)), Arguments.SECOND
    return _race(
        "normal", _of_counts(mean), width, _untried(mean, policy.initial), _untried(deviation, policy.initial)
    )


@functools.lru_cache(maxsize=64)
def _weights(policy: WeightPolicy) -> Loop | None:
    rule = policy.rule
    if rule.explore != ZERO or rule.step is not None or rule.window is not None or len(rule.memory) > 1:
        return None
    weight = with_values(policy.weight, policy.constants)
    score = weight.args[0] if weight.op == "exp" else build("log", weight)
    if not rule.memory:
        return (
            _tree(policy, score, {"estimate": (_of_counts(score), Arguments.BOTH)})
            if score.free <= OF_COUNTS
            else None
        )
    ((letter, after),) = rule.memory.items()
    after = with_values(after, policy.constants)
    if policy.warm_start or not (score.free <= {letter} and after.free <= {letter, *OF_A_PULL}):
        return None
    formula, reads_average = function_of(after, (letter, *OF_A_PULL)), "average" in after.free
    if _without_zeros(substitute(after, {"pulled": ZERO})) == var(letter):
        stages = {
            "memory": (formula, Arguments.MEMORY),
            "index": (function_of(score, (letter,)), Arguments.FIRST),
        }
        return _tree(policy, score, stages, reads_average=reads_average)
    moves = substitute(score, {letter: after})
    if not _is_linear(moves, {letter, "pulled", "chance"}) or not _is_linear(score, {letter}):
        return None
    if _without_zeros(substitute(after, {"pulled": ZERO, "chance": ZERO})) != var(letter):
        return None
    gain, slope = (
        function_of(substitute(moves, {letter: ZERO, name: ONE, other: ZERO}), ("reward", "average"))
        for name, other in (("pulled", "chance"), ("chance", "pulled"))
    )
    stages = {"memory": (gain, Arguments.BOTH), "index": (slope, Arguments.BOTH)}
    return Loop("preferences", stages, {"reads_average": reads_average}, WEIGHT_ROW.itemsize, arm_cost=0.2)


def _tree(policy: WeightPolicy, score: Term, stages: Stages, **fields: float) -> Loop:
    depth = next(depth for depth in itertools.count(1) if BLOCK**depth >= policy.arms)
    fan = next(fan for fan in itertools.count(2) if fan**depth >= policy.arms)
    first_leaf = (fan**depth - 1) // (fan - 1)
    branches = (first_leaf + policy.arms - 2) // fan + 1
    fields |= {"depth": depth, "fan": fan, "first_leaf": first_leaf, "branches": branches}
    fields["initial_estimate"] = _untried(score, policy.initial, *policy.rule.memory)
    return Loop("weights", stages, fields, lane_bytes=BRANCH_BYTES * branches, arm_cost=0.05, most_lanes=32)


def _is_linear(term: Term, letters: Set[str]) -> bool:
    """Whether its form shows that it is a sum of multiples of these letters."""
    varying = [arg for arg in term.args if arg.free & letters]
    if term.op in ("+", "-"):
        return all(arg == ZERO or _is_linear(arg, letters) for arg in term.args)
    if term.op == "*" or (term.op == "/" and not term.args[1].free & letters):
        return len(varying) == 1 and _is_linear(varying[0], letters)
    return term.op == "var" and term.name in letters


def _of_counts(term: Term) -> Formula:
    """The term as a function of S and N, for an arm that has been pulled."""
    return function_of(substitute(term, {"mean": var("S") / var("N")}), ("S", "N"))


def _untried(term: Term, mean: float, *memory: str) -> float:
    return float(evaluate(term, {**dict.fromkeys(("S", "N", *memory), 0.0), "mean": mean}))


def _without_zeros(term: Term) -> Term:
    """The term with its products by 0 left out."""
    args = tuple(map(_without_zeros, term.args))
    if (term.op == "*" and ZERO in args) or (term.op == "/" and args[0] == ZERO):
        return ZERO
    if term.op in ("+", "-") and args[1] == ZERO:
        return args[0]
    return args[1] if term.op == "+" and args[0] == ZERO else term.with_args(*args)
