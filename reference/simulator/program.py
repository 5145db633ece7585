"""A policy, a bandit and some invariants, in the form that the kernel reads."""

import ctypes
import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...runtime.errors import BadInput
from ...runtime.progress import Progress
from ..bandits import Bandit, BetaPrior, Instance, LinearContexts, NormalPrior
from ..bandits.arms import Arm, Bernoulli, Beta, Finite, Floats, Gaussian, Uniform
from ..compiler.layout import DISTRIBUTION, INVARIANT, LAYERS, PLAN, Arguments, RewardLaw
from ..compiler.stages import kernel, stage
from ..rules.interface import Policy
from ..rules.kinds import Formula
from .matching import Loop
from .results import Invariant

ZIGGURAT_TAIL = 4.038849846109504  # where the tail must begin for LAYERS layers of equal area to close
TABULATED_PULLS = 2**20  # looking a width up is quicker than a root, and this many take 8 MB

PLAYER = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 3)  # (plan, lanes), and it releases the interpreter lock


class LoopProgram:
    """The part of the plan that all batches share. It owns whatever the plan has the address of."""

    def __init__(
        self, policy: Policy, loop: Loop, bandit: Bandit, invariants: Sequence[Invariant], progress: Progress
    ) -> None:
        self.play = PLAYER(kernel("loop.playing", "play", progress))
        self.loop = loop
        self.plan = np.zeros(1, PLAN)
        self._owned: list[object] = []
        self._progress = progress
        self._add_policy(policy)
        self._add_bandit(bandit)
        rows = [(*self._stage(each.measure, Arguments.STEP), each.fold == "sum") for each in invariants]
        self._set(invariants=np.array(rows, INVARIANT), invariant_count=len(rows))

    def _add_policy(self, policy: Policy) -> None:
        loop = self.loop
        self._set(arms=policy.arms, horizon=policy.horizon, warm_start=policy.forced_pulls, **loop.fields)
        self._set(choose=kernel(f"choosers.{loop.chooser}", "choose", self._progress))
        self._set(**{name: self._stage(*formula) for name, formula in loop.stages.items()})
        width, arguments = loop.stages.get("width", (None, None))
        if width and arguments is Arguments.SECOND and policy.horizon <= TABULATED_PULLS:
            counts = np.arange(policy.horizon + 1.0).clip(min=1)
            table = stage(width, Arguments.SECOND, self._progress).tabulate(counts)
            self._set(width_table=0 if table is None else table)

    def _add_bandit(self, bandit: Bandit) -> None:
        outcomes: list[tuple[float, float]] = []
        if isinstance(bandit, Instance):
            means, rows = bandit.means, [_encode(arm, outcomes) for arm in bandit.distributions]
            prior = RewardLaw.FIXED, means.max(), 0, 0
            self._set(means=means)
        elif isinstance(bandit, BetaPrior):
            prior = _encode(Beta(bandit.alpha, bandit.beta), outcomes)
            rows = [_encode(Bernoulli(0), outcomes)] * bandit.arms
        elif isinstance(bandit, LinearContexts):  # whose chooser sets the means
            prior, rows = (
                (RewardLaw.FIXED, 0, 0, 0),
                [_encode(Gaussian(0, bandit.sigma), outcomes)] * bandit.arms,
            )
            self._set(weights=np.ascontiguousarray(bandit.weights), features=bandit.features)
        else:
            assert isinstance(bandit, NormalPrior)
            prior = _encode(Gaussian(bandit.centre, bandit.spread), outcomes)
            rows = [_encode(Gaussian(0, bandit.sigma), outcomes)] * bandit.arms
        self._set(
            prior=prior,
            distributions=np.array(rows, DISTRIBUTION),
            all_bernoulli=all(row[0] == RewardLaw.BERNOULLI for row in rows),
            outcomes=np.array(outcomes, np.float64),
            ziggurat=ziggurat(),
        )

    def _stage(self, formula: Formula, arguments: Arguments) -> tuple[int, int]:
        self._owned.append(compiled := stage(formula, arguments, self._progress))
        return compiled.addresses

    def _set(self, **fields: Any) -> None:
        self._owned.append(fields)
        fill(self.plan, fields)


def fill(plan: NDArray[np.void], fields: dict[str, Any]) -> None:
    """Set these fields of the plan. An array stands for its address, and the caller keeps it alive."""
    for name, value in fields.items():
        plan[name][0] = value.ctypes.data if isinstance(value, np.ndarray) else value


def _encode(arm: Arm, outcomes: list[tuple[float, float]]) -> tuple[RewardLaw, float, float, float]:
    match arm:
        case Bernoulli():
            return RewardLaw.BERNOULLI, arm.mean, 0, 0
        case Beta(alpha, beta):
            return RewardLaw.BETA, arm.mean, alpha, beta
        case Uniform(low, high):
            return RewardLaw.UNIFORM, arm.mean, low, high
        case Gaussian(_, sigma):
            return RewardLaw.NORMAL, arm.mean, 0, sigma
        case Finite(values, probabilities):
            below = np.cumsum([0, *probabilities])
            outcomes += zip(values, (below[:-1] / below[-1]).tolist(), strict=True)
            return RewardLaw.FINITE, arm.mean, len(outcomes) - len(values), len(outcomes)
        case _:
            raise BadInput(f"The simulator cannot draw from {arm!r}; describe it as a Finite arm.")


@functools.cache
def ziggurat() -> Floats:
    """The right edges of layers of equal area under exp(−x²/2). The lowest one includes the tail."""
    height = math.exp(-(ZIGGURAT_TAIL**2) / 2)
    area = ZIGGURAT_TAIL * height + math.sqrt(math.pi / 2) * math.erfc(ZIGGURAT_TAIL / math.sqrt(2))
    edges = [area / height, ZIGGURAT_TAIL]
    while len(edges) < LAYERS:
        height += area / edges[-1]
        edges.append(math.sqrt(-2 * math.log(height)))
    return np.array([*edges, 0.0])
