"""Finding a policy by its id, and fitting it to a bandit."""

import functools
import importlib
import math
import pkgutil
from collections.abc import Callable, Mapping
from typing import cast

from ...runtime.errors import BadInput, unknown
from .. import policies as package
from ..bandits import Bandit, BetaPrior, Instance, LinearContexts, RewardTable, Switching
from ..bandits.arms import Bernoulli, Finite
from ..checks import as_written, check_size
from ..rules.agents import Agent, defined_by_agent
from ..rules.definition import Definition, defined_by, defined_by_class
from ..rules.interface import Policy
from ..rules.kinds import IndexPolicy
from ..rules.written import Terms
from ..rules.written.general import ScorePolicy
from ..rules.written.reading import read_terms

Described = str | Definition[Policy] | Terms | Callable[..., Agent | Policy]
PolicyLike = Described | Policy

_CLASSIC = """bayes-optimal decaying-epsilon epsilon-greedy explore-then-commit gittins greedy kl-ucb moss
optimistic-greedy thompson ucb ucb1"""


@functools.cache
def policy_ids() -> tuple[str, ...]:
    """Each module of `policies` defines one policy under its own name."""
    return tuple(module.name.replace("_", "-") for module in pkgutil.iter_modules(package.__path__))


def classic_ids() -> tuple[str, ...]:
    """The policies of the lectures, which the claims compare. Each has quick exact answers."""
    return tuple(_CLASSIC.split())


def find_policy(id: str) -> Definition[Policy]:
    if id not in policy_ids():
        raise unknown("policy", id, policy_ids())
    name = id.replace("-", "_")
    return getattr(importlib.import_module(f"{package.__name__}.{name}"), name)


def definition_of(policy: Described) -> Definition[Policy]:
    """The definition behind an id, a rule or its text, a subclass of `Policy`, or a maker of agents."""
    if isinstance(policy, str):
        return defined_by(terms) if (terms := read_terms(policy)) else find_policy(policy)
    if isinstance(policy, Definition):
        return policy
    if isinstance(policy, Terms):
        return defined_by(policy)
    if isinstance(policy, type) and issubclass(policy, Policy):
        return defined_by_class(policy)
    if isinstance(policy, Policy):
        raise BadInput(f"The policy {policy} is already built for one size; give its id, rule or definition.")
    if callable(policy):
        return defined_by_agent(cast(Callable[..., Agent], policy))
    raise BadInput(
        f"A {type(policy).__name__} is no policy; give an id, a rule such as Index('mean'), or a class "
        "that chooses and updates, from which each run can make its own object."
    )


def make_policy(id: Described, arms: int, horizon: int, **params: float) -> Policy:
    return definition_of(id)(arms, horizon, **params)


def fit_policy(
    policy: PolicyLike, bandit: Bandit, horizon: int | None = None, params: Mapping[str, float] | None = None
) -> Policy:
    """The policy that plays this bandit up to this horizon, or the reason why it cannot.

    Under a Beta prior, parameters named `alpha` and `beta` default to that prior's.
    """
    params = dict(params or {})
    if isinstance(bandit, RewardTable) and horizon is None and not isinstance(policy, Policy):
        horizon = len(bandit.table)
    if isinstance(policy, Policy):
        fitted = _resized(policy, bandit.arms, horizon, params)
    else:
        definition = definition_of(policy)
        if horizon is None:
            raise BadInput(f"The policy {definition} needs a horizon, such as horizon=1000.")
        if isinstance(bandit, BetaPrior) and {"alpha", "beta"} <= definition.parameters.keys():
            params = {"alpha": bandit.alpha, "beta": bandit.beta} | params
        fitted = definition(bandit.arms, horizon, **definition.check(params))
    if bandit.rewards > fitted.rewards:
        raise BadInput(f"The policy {fitted.name} needs {fitted.rewards}; these arms give {bandit.rewards}.")
    if isinstance(bandit, RewardTable) and fitted.horizon > len(bandit.table):
        raise BadInput(f"The table has only {len(bandit.table):,} rounds; use a horizon of at most that.")
    fitted = fitted.relabelled(features=bandit.features if isinstance(bandit, LinearContexts) else 0)
    return (
        fitted.relabelled(parts=_parts(bandit)) if isinstance(fitted, IndexPolicy | ScorePolicy) else fitted
    )


def _parts(bandit: Bandit) -> int:
    """The common denominator of all the rewards, or 1 if they have none."""
    if isinstance(bandit, RewardTable):
        return next(
            (10**digits for digits in range(7) if (bandit.table.round(digits) == bandit.table).all()), 1
        )
    phases = (
        bandit.phases if isinstance(bandit, Switching) else [bandit] if isinstance(bandit, Instance) else []
    )
    arms = [arm for phase in phases for arm in phase.distributions]
    if not all(isinstance(arm, Bernoulli | Finite) for arm in arms):
        return 1
    values = {value for arm in arms if isinstance(arm, Finite) for value in arm.values}
    return math.lcm(*(as_written(value).denominator for value in values))


def _resized(policy: Policy, arms: int, horizon: int | None, params: Mapping[str, float]) -> Policy:
    if params:
        raise BadInput(f"The policy {policy} is already built; give parameters where you build it.")
    arms, horizon = check_size(arms, policy.horizon if horizon is None else horizon)
    if policy.arms not in (0, arms) or policy.horizon not in (0, horizon):
        raise BadInput(
            f"The policy {policy} was built for {policy.arms} arms and horizon {policy.horizon}; "
            f"build it again for {arms} arms and horizon {horizon}."
        )
    return policy.relabelled(arms=arms, horizon=horizon)
