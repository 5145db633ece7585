"""The short way to claim a bound on a policy's regret."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from ...formulas.forks import refuse_forks
from ...reference import BanditLike, Instance, Policy, PolicyLike, as_bandit, definition_of, policy_ids
from ...reference.checks import check_size
from ...runtime.errors import BadInput, unknown
from ...runtime.killable import send_by_value
from ...runtime.plot import Plot
from ..claim import Claim, Twin
from ..evidence import Case, Chart, Check, Trial
from ..evidence.cases import Remark
from ..kernel import free, parse_term, text
from ..statement import Statement
from .far_search import far_cases
from .gauge import Gauge
from .long_runs import simulated_cases
from .notation import abbreviations, spelled_out
from .short_runs import exact_cases

Setting = float | str
SEARCHED, LONGEST = 10**6, 10**7
MOST_SETTINGS = 50
LETTERS = {
    "T": "the horizon",
    "K": "the number of arms",
    "mu[a]": "the a-th highest mean",
    "Delta[a]": "the gap of the a-th best arm, so that the first is 0",
    "Delta_min": "the smallest positive gap",
    "Delta_max": "the largest gap",
    "sigma": "the sub-Gaussian scale: 1/2 for rewards in [0, 1], and a Gaussian arm's deviation",
}


def regret_bound(
    id: str,
    *,
    policy: PolicyLike,
    at_most: str | None = None,
    at_least: str | None = None,
    with_probability: str | float | None = None,
    params: Mapping[str, Setting | Iterable[Setting]] | None = None,
    assume: Sequence[str] = (),
    let: Mapping[str, str] | None = None,
    instances: Sequence[BanditLike] | None = None,
    horizon: int | None = None,
    false_twin: str | None = None,
    unbounded_rewards: bool = False,
    says: str = "",
    source: str = "",
) -> Claim:
    """The claim that the policy's regret is at most, or at least, a formula at every horizon.

    It speaks of the expected regret or, `with_probability`, of one run's. The formula may use the policy's
    parameters and the keys of `LETTERS`. Without `instances`, arms are searched for a violation.
    """
    formula = at_most if at_least is None else at_least
    if formula is None or None not in (at_most, at_least):
        raise BadInput(f"The claim {id} needs one formula, given as at_most or as at_least.")
    if horizon is not None and check_size(2, horizon)[1] > LONGEST:
        raise BadInput(f"horizon={horizon} is too long to simulate many times; use at most {LONGEST:,}.")
    send_by_value(getattr(policy, "build", policy))
    policy = policy if isinstance(policy, Policy) else definition_of(policy)
    level = None if with_probability is None else text(parse_term(str(with_probability)))
    gauges = [Gauge(policy, each, level, at_least is not None) for each in _settings(params or {})]
    relation, side = ("<=", "at most") if at_least is None else (">=", "at least")
    letter, listed = gauges[0].letter, _listed(id, instances)
    subject = "The expected regret" if level is None else f"With probability at least {level}, the regret"
    meaning = "the expected regret" if level is None else f"the regret's quantile at {level}"
    written, one_best = spelled_out(str(formula))
    tunings = (value for gauge in gauges for value in gauge.params.values())
    for typed in (written, with_probability, false_twin, *tunings):
        if isinstance(typed, str):
            refuse_forks(typed)
    bound, let = parse_term(written), let or {}
    usual, needs = abbreviations(bound.free, let)
    claim = Claim(
        id,
        source=source,
        statement=f"{letter} {relation} {text(bound)}",
        assume=[*([assume] if isinstance(assume, str) else assume), *one_best, *needs],
        let={**usual, **let},
        trivial="T*Delta_max" if at_least is None else "0",
        unbounded_rewards=unbounded_rewards,
        twins=[Twin("twin", "A nearby false bound.", statement=f"{letter} {relation} ({false_twin})")]
        * bool(false_twin),
    )
    used = _letters_used(claim, gauges)
    gaussian = unbounded_rewards and "sigma" in used
    arms = (
        "the arms listed" if listed else f"Bernoulli{' or Gaussian' * gaussian} arms with a single best one"
    )
    values = (
        f"{name} = {' or '.join(dict.fromkeys(str(x.params[name]) for x in gauges))}" for name in params or ()
    )
    tuning = f" ({', '.join(values)})" if params else ""
    return replace(
        claim,
        says=says or f"{subject} of {policy}{tuning} is {side} this formula, at every horizon, on {arms}.",
        where={letter: meaning} | {name: words for name, words in LETTERS.items() if _bare(name) in used},
        evidence=_checks(gauges, listed, horizon and int(horizon), gaussian),
    )


def _checks(
    gauges: Sequence[Gauge], listed: Sequence[Instance] | None, horizon: int | None, gaussian: bool
) -> list[Check]:
    measured = "Expected regret" if gauges[0].probability is None else "A quantile of the regret"
    chart = Chart(f"{measured} of {gauges[0].policy}", "T", "horizon T", measured.lower())

    def by_simulation(trial: Trial) -> Iterator[Case | Plot | Remark]:
        yield from simulated_cases(gauges, listed, horizon, trial)
        yield from far_cases(gauges, listed, horizon or SEARCHED, gaussian, trial)

    built_in = name if (name := getattr(gauges[0].policy, "id", "")) in policy_ids() else "greedy"
    exactly = partial(exact_cases, gauges, listed, horizon or SEARCHED)
    return [
        Check("exact" if listed else "search", "Exact regret at short horizons", exactly, chart),
        Check(
            "simulated", "Simulated regret", by_simulation, replace(chart, log_x=True, log_y=True), [built_in]
        ),
    ]


def _settings(params: Mapping[str, Setting | Iterable[Setting]]) -> list[dict[str, Setting]]:
    """Every combination of the parameters' values."""
    choices = {
        name: list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        for name, value in params.items()
    }
    if not 1 <= (count := math.prod(map(len, choices.values()))) <= MOST_SETTINGS:
        raise BadInput(f"`params` gives {count:,} combinations of values; give from 1 to {MOST_SETTINGS}.")
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def _listed(claim_id: str, instances: Sequence[BanditLike] | None) -> list[Instance] | None:
    if instances is None:
        return None
    bandits = list(map(as_bandit, instances))
    fixed = [bandit for bandit in bandits if isinstance(bandit, Instance)]
    if not bandits:
        raise BadInput(f"The claim {claim_id} lists no instances; name some, or leave them to the search.")
    if len(fixed) < len(bandits):
        raise BadInput(f"The claim {claim_id} is checked on fixed arms, not on a prior.")
    return fixed


def _letters_used(claim: Claim, gauges: Sequence[Gauge]) -> frozenset[str]:
    """The letters in the claim's formulas, once each is known to have a meaning there."""
    statement, policy, letter = Statement(claim), gauges[0].policy, gauges[0].letter
    parameters = policy.params if isinstance(policy, Policy) else definition_of(policy).parameters
    of_arms = list(map(_bare, LETTERS))
    known = [letter, *of_arms, *parameters]
    for name in sorted(set(map(_bare, claim.let)).intersection(known) - {"sigma"}):
        raise BadInput(f"{name} already has a meaning in a regret bound, so `let` needs another name for it.")
    for name in sorted(gauges[0].params.keys() - parameters):
        raise unknown(f"{policy} parameter", name, parameters)
    level = statement.term(gauges[0].probability or "1")
    used = free(statement.goal.args[1], level, *statement.assumptions)
    if letter in used:
        raise BadInput(f"{letter} is the regret itself, so neither the bound nor an assumption may use it.")
    for name in sorted(used.difference(known)):
        raise BadInput(f"{unknown('letter', name, known)} A regret bound may use {', '.join(known[1:])}.")
    tuned = free(*(statement.term(v) for each in gauges for v in each.params.values() if isinstance(v, str)))
    for name in sorted(tuned.difference(of_arms)):
        raise BadInput(f"{unknown('letter', name, of_arms)} A parameter may use {', '.join(of_arms)}.")
    return (used | tuned).difference(parameters)


def _bare(name: str) -> str:
    return parse_term(name).name
