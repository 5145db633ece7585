"""Evidence that needs no code: the statement itself, evaluated on given arms and at given constants."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ....formulas.chance import has_means
from ....formulas.terms import Formula, build, free
from ....reference import (
    Arm,
    Bernoulli,
    Finite,
    Gaussian,
    Instance,
    Policy,
    PolicyLike,
    Rewards,
    Stepper,
    fit_policy,
)
from ....runtime.errors import BadInput
from ...probability.reading import as_written
from ...probability.setting import Setting
from ..cases import Case, Chart, Value
from ..evaluation import enclose
from ..intervals import Array
from ..judging import number
from ..means import needs
from ..trial import Trial
from .exact import Exactly
from .plays import Play, letters
from .sampled import Sampled, run_letters

Arms: TypeAlias = Instance | Sequence[Arm | float]


@dataclass(frozen=True, init=False)
class On:
    """`On((0.6, 0.4), at={"T": 100})` computes each mean of the statement exactly on these arms.

    A value in `at` is a number, a formula in the letters before it, or a sequence. Sequences have one length,
    and make a batch. A named policy takes its parameters from `at`, and any other from `params`.
    With `runs`, means are estimated, and what is said of every run is checked on each. Two numbers are
    the usual and the thorough count. With `rewards`, one run is played, and an arm's last reward repeats.
    """

    instances: tuple[Instance, ...]
    at: Mapping[str, ArrayLike | str] = field(hash=False)
    players: tuple[PolicyLike, ...]
    params: Mapping[str, float] = field(hash=False)
    runs: tuple[int, int] | None
    rewards: Sequence[Sequence[float]] | None = field(hash=False)
    title: str
    chart: Chart | None
    chart_all: bool

    def __init__(
        self,
        *arms: Arms,
        at: Mapping[str, ArrayLike | str] | None = None,
        policy: PolicyLike | Sequence[PolicyLike] = (),
        params: Mapping[str, float] | None = None,
        runs: int | tuple[int, int] | None = None,
        rewards: Sequence[Sequence[float]] | None = None,
        title: str = "",
        chart: Chart | None = None,
        chart_all: bool = False,
    ) -> None:
        instances = tuple(each if isinstance(each, Instance) else Instance(each) for each in arms)
        how = "One given run" if rewards else "Simulated runs" if runs else "Exact values"
        vars(self).update(
            instances=instances,
            at=dict(at or {}),
            players=tuple(policy) if isinstance(policy, list | tuple) else (policy,),
            params=dict(params or {}),
            runs=(runs, runs) if isinstance(runs, int) else runs,
            rewards=rewards,
            title=title or (f"{how} on {', '.join(map(str, instances))}" if instances else "Given values"),
            chart=chart,
            chart_all=chart_all,
        )
        if self.runs and (rewards or min(self.runs) < 2):
            raise BadInput("`runs` must be 2 or more, and cannot go with `rewards`.")

    @property
    def kind(self) -> Literal["exact", "simulated"]:
        return "simulated" if self.runs else "exact"

    @property
    def policies(self) -> tuple[str, ...]:
        """The ids of those that it plays, besides the claim's own."""
        return tuple(player for player in self.players if isinstance(player, str))

    def measure(self, trial: Trial) -> Iterator[Case]:
        setting, parts = trial.statement.setting, trial.statement.parts
        if not self.instances:
            yield Case("the values given", self._constants(setting, {}))
        players = self._players(setting) if self.instances else ()
        for place, (instance, player) in enumerate((x, y) for x in self.instances for y in players):
            plays = self._plays(setting, instance, player)
            charted = self.chart_all or place < len(players)
            if self.rewards:
                yield from (self._given_run(trial, play) for play in plays)
                continue
            if not self.runs and instance.rewards != Rewards.BINARY:
                raise BadInput(f"Exact values need Bernoulli arms, which {instance} are not; give `runs`.")
            if self.runs and has_means(*setting.assumptions):
                raise BadInput("Runs cannot show that an assumption about a mean holds; leave out `runs`.")
            engine = (
                Sampled(setting, plays, trial, trial.size(*self.runs))
                if self.runs
                else Exactly(setting, plays)
            )
            constant = [part for part in parts if not setting.varies(part)]
            if constant and (not self.runs or has_means(*constant)):
                means = engine.measured(_all([*constant, *setting.assumptions]), plays)
                yield Case(_label(plays), _read(trial, _batch(plays)) | means, charted=charted)
            if len(constant) < len(parts) and isinstance(engine, Sampled):
                yield from _every_run(trial, engine, _all([x for x in parts if x not in constant]), plays)
            elif not constant:
                raise BadInput(
                    "The statement speaks of every run, so its evidence needs `runs` or `rewards`."
                )

    def _players(self, setting: Setting) -> tuple[PolicyLike | None, ...]:
        outside = setting.random.difference(setting.bandit_letters)
        if not setting.bandit or outside or any(map(setting.varies, setting.assumptions)):
            raise BadInput(
                "Evidence on arms needs a bandit whose assumptions have no random letter outside E."
            )
        if not setting.policy:
            return self.players or (None,)
        if self.players or self.params:
            raise BadInput(
                f"The claim is about {setting.policy}; give its parameters in `at`, and no `policy`."
            )
        return (setting.policy.definition,)

    def _constants(self, setting: Setting, known: Mapping[str, Value]) -> dict[str, Array]:
        found: dict[str, Array] = {}
        for name, value in self.at.items():
            if name in setting.random or name in setting.lets or (name in known and "Delta_" not in name):
                raise BadInput(f"{name} has its value from the claim or the arms; leave it out of `at`.")
            if isinstance(value, str):
                value = enclose(setting.expand(as_written(setting, value)), {**known, **found}).value.round(
                    12
                )
            found[name] = np.asarray(value, float)
            if name in setting.integers and np.any(found[name] % 1):
                raise BadInput(f"{name} is an integer, but `at` gives it a value that is not.")
        if len({each.size for each in found.values()} - {1}) > 1:
            raise BadInput("The sequences in `at` must have the same length.")
        return {name: each.ravel() if each.size > 1 else each.reshape(()) for name, each in found.items()}

    def _plays(self, setting: Setting, instance: Instance, player: PolicyLike | None) -> list[Play]:
        constants = self._constants(setting, letters(instance))
        if "T" not in constants:
            raise BadInput('Evidence on arms needs a horizon, as in at={"T": 100}.')
        own, plays = setting.parameters, list[Play]()
        for row in np.broadcast(*constants.values(), 0):
            point = {name: float(x) for name, x in zip(constants, row, strict=False)}
            params = {**self.params, **{name: point[name] for name in own if name in point}}
            policy = None if player is None else fit_policy(player, instance, int(point["T"]), params)
            defaults = {name: policy.values[name] for name in own if policy and name in policy.values}
            plays.append(Play.of(instance, policy, defaults | point))
            _check_rewards(setting, plays[-1])
        return plays

    def _given_run(self, trial: Trial, play: Play) -> Case:
        given, horizon = list(self.rewards or ()), play.horizon
        if len(given) != play.instance.arms or not all(map(_can_pay, play.instance.distributions, given)):
            raise BadInput(
                f"`rewards` must list, for each of the arms {play.instance}, rewards that it can pay."
            )
        table = np.array([[*rewards, *[rewards[-1]] * horizon][:horizon] for rewards in given], float)
        arms = None if play.policy is None else _played(play.policy, table, trial.seed("ties"))
        names = needs(*trial.statement.parts)
        values = run_letters(play, names, arms, table[None])
        shown = " and ".join(f"arm {a} pays {', '.join(map(number, x))}, …" for a, x in enumerate(given, 1))
        return Case(
            _label([play]), _read(trial, play.values) | values, story=lambda _: f"On this run {shown}"
        )


def _every_run(trial: Trial, engine: Sampled, formula: Formula, plays: Sequence[Play]) -> Iterator[Case]:
    for play in plays:
        known = _read(trial, play.values) | engine.measured(formula, [play])
        for values in engine.batches(formula, play):
            yield Case(_label([play]), known | values, runs=engine.runs, charted=False)


def _all(formulas: Sequence[Formula]) -> Formula:
    return reduce(lambda left, right: build("and", left, right), formulas)


def _batch(plays: Sequence[Play]) -> dict[str, Value]:
    """The plays' constants, as an array for each that differs between them."""
    columns = {name: [play.constants[name] for play in plays] for name in plays[0].constants}
    return plays[0].values | {
        name: np.array(column) for name, column in columns.items() if len(set(column)) > 1
    }


def _read(trial: Trial, values: Mapping[str, Value]) -> dict[str, Value]:
    """The values, less the constants of the arms that the statement does not use."""
    used = free(*filter(None, (trial.statement.goal, trial.statement.trivial, *trial.statement.assumptions)))
    idle = {"mu_star", "a_star", "Delta_min", "Delta_max"} - used
    return {name: value for name, value in values.items() if name not in idle}


def _label(plays: Sequence[Play]) -> str:
    play, varying = plays[0], {x for x, value in _batch(plays).items() if isinstance(value, np.ndarray)}
    own = play.policy.params if play.policy else {}
    fixed = [
        f"{x} = {number(value)}" for x, value in play.constants.items() if x not in varying and x not in own
    ]
    player = "" if play.policy is None else f"{play.policy.name if varying & own.keys() else play.policy} on "
    return ", ".join((f"{player}{play.instance}", *fixed))


def _played(policy: Policy, table: Array, seed: int) -> NDArray[np.int64]:
    stepper, arms = Stepper(policy, seed), list[int]()
    for _ in range(policy.horizon):
        arms.append(arm := stepper.choose())
        stepper.update(arm, float(table[arm, arms.count(arm) - 1]))
    return np.array([arms])


def _can_pay(arm: Arm, rewards: Sequence[float]) -> bool:
    if isinstance(arm, Bernoulli):
        arm = Finite((0, 1), (1 - arm.p, arm.p))
    possible = (
        [x for x, p in zip(arm.values, arm.probabilities, strict=True) if p]
        if isinstance(arm, Finite)
        else []
    )
    return bool(rewards) and all(reward in possible for reward in rewards)


def _check_rewards(setting: Setting, play: Play) -> None:
    """Refuse arms that the claim does not speak of."""
    instance, sigma = play.instance, setting.subgaussian.get("X")
    if "X" in setting.integers and instance.rewards != Rewards.BINARY:
        raise BadInput(f"It assumes Bernoulli arms, which {instance} are not.")
    if sigma is None and instance.rewards > Rewards.UNIT:
        raise BadInput(f"It assumes rewards in [0, 1], which {instance} does not give.")
    for arm in instance.distributions if sigma else ():
        noise = arm.sigma if isinstance(arm, Gaussian) else 0.5 if arm.rewards <= Rewards.UNIT else np.inf
        if sigma and noise > enclose(sigma, play.values).high.item():
            raise BadInput(f"It assumes sub-Gaussian rewards, and {arm!r} is not known to be light enough.")
