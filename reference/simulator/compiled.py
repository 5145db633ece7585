"""What the compiled loops can play, and at what cost."""

from ..bandits import Bandit, LinearContexts, Stationary
from ..compiler.stages import has_kernel
from ..rules.interface import Policy
from .matching import Loop, loop_of


def compiles(policy: Policy, bandit: Bandit) -> bool:
    loop = loop_of(policy)
    return loop is not None and isinstance(bandit, LinearContexts if loop.chooser == "linear" else Stationary)


def is_cached(policy: Policy) -> bool:
    """Whether its loop loads without compiling, but perhaps for the policy's own formulas."""
    return has_kernel(f"choosers.{required(policy).chooser}")


def effort(policy: Policy) -> float:
    """Roughly what a run costs, in pulls of an index on two arms."""
    choices = max(0, policy.horizon - policy.forced_pulls * policy.arms)
    loop = required(policy)
    return policy.horizon * loop.pull_cost + choices * policy.arms * loop.arm_cost


def group_size(policy: Policy) -> int:
    """How many runs advance together."""
    return required(policy).lanes(policy.arms)


def required(policy: Policy) -> Loop:
    if (loop := loop_of(policy)) is None:
        raise LookupError(f"the policy {policy} has no compiled loop")
    return loop
