"""A rule as text: `Index("mean + sqrt(2*log(t)/N)")`. It holds for any arms, horizon and parameters."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from numbers import Real
from typing import Annotated, Any, ClassVar, Self, cast, get_origin

from ....formulas.arrays import constant_value, with_values
from ....formulas.forks import refuse_forks
from ....formulas.parser import parse_term
from ....formulas.printer import text
from ....formulas.terms import Node, Term, free, num
from ....runtime.errors import BadInput, unknown
from ...bandits.arms import Rewards
from ...checks import ANY, COUNT, HORIZON, UNIT, Range, as_written, check_size
from ..interface import Policy

OF_AN_ARM = frozenset({"mean", "S", "N", "t", "greedy"})
OF_A_PULL = frozenset({"reward", "pulled", "chance", "average"})
EXAMPLES: dict[type, str] = {bool: "True", Rewards: "Rewards.UNIT", Mapping: "{'x': 1}"}

# A field of these types is given as text, a number or a term, and holds a term in these varying letters.
Constant = Annotated[Any, frozenset[str]()]
OfTime = Annotated[Any, frozenset("t")]
OfPulls = Annotated[Any, frozenset("Nt")]
OfCounts = Annotated[Any, frozenset("SN")]
OfRound = Annotated[Any, OF_AN_ARM - {"greedy"}]
OfArm = Annotated[Any, OF_AN_ARM]


@dataclass(frozen=True)
class Terms(ABC):
    """Besides the varying letters, every term may use K, T and any parameters."""

    _: KW_ONLY
    warm_start: Constant = 0
    """Begin with this many pulls of arm 0, then of arm 1, and so on."""
    values: Mapping[str, float] = field(default_factory=dict[str, float], hash=False)
    """Numbers for letters that are not to be parameters."""
    rewards: Rewards = Rewards.REAL

    _ranges: ClassVar = {
        "warm_start": Range(0, HORIZON.high, whole=True),
        "initial": ANY,
        "window": COUNT,
        "explore": UNIT,
        "step": Range(0, 2),
    }

    def __post_init__(self) -> None:
        for each in fields(self):
            _check_option(each.name, getattr(self, each.name), each.type)
            if hasattr(each.type, "__metadata__") and (value := getattr(self, each.name)) is not None:
                object.__setattr__(self, each.name, as_term(each.name, value))
        for name, term, may_use in self._terms():
            for letter in sorted(term.free & self._varying - may_use):
                raise BadInput(f"{name}={text(term)} cannot depend on {letter}.")
        for letter in sorted(self.values.keys() & self._varying):
            raise BadInput(f"The letter {letter} has a meaning already; give the value another name.")

    def __str__(self) -> str:
        return self.as_call()

    def as_call(self) -> str:
        """The call that makes this rule, without `values`, `rewards` and the options left as they were."""
        formulas = [repr(_plain(getattr(self, each.name))) for each in fields(self) if not each.kw_only]
        options = [
            f"{each.name}={value!r}"
            for each in fields(self)
            if each.kw_only and each.name not in ("values", "rewards")
            if (value := _plain(getattr(self, each.name))) != {} and str(value) != str(each.default)
        ]
        return f"{type(self).__name__}({', '.join(formulas + options)})"

    @property
    def parameters(self) -> tuple[str, ...]:
        """The letters that need a value."""
        used = free(*(term for _, term, _ in self._terms()))
        return tuple(sorted(used - self._varying - {"K", "T", *self.values}))

    def without_values(self) -> Self:
        """The same rule, with the numbers of `values` in place of their letters."""

        def written(option: Any) -> Any:
            if isinstance(option, Mapping):
                return {name: written(term) for name, term in option.items()}
            return with_values(option, self.values) if isinstance(option, Node) else option

        return replace(
            self, **{name: written(option) for name, option in vars(self).items()} | {"values": {}}
        )

    def build(self, arms: int, horizon: int, /, **params: float) -> Policy:
        """The policy for these sizes, with a value for each parameter."""
        arms, horizon = check_size(arms, horizon)
        for name in sorted(params.keys() - self.parameters):
            raise unknown(f"parameter of {self} named", name, self.parameters)
        for name in sorted(self.parameters - params.keys()):
            raise BadInput(
                f"The letter {name} of the policy {self} has no value; give it as a parameter, "
                "or use mean, S, N, t, K and T."
            )
        values = {name: ANY.check(name, value) for name, value in {**params, **self.values}.items()}
        values = {"K": arms, "T": horizon, **values}
        self.check_options(values)
        warm_start = int(constant_value(with_values(self.warm_start, values)))
        common = {"arms": arms, "horizon": horizon, "rewards": self.rewards, "warm_start": warm_start}
        return self._policy(values, common).relabelled(name=str(self), params=params, terms=self)

    def check_options(self, values: Mapping[str, float]) -> None:
        """Refuse an option that these values put out of its range."""
        for name, term, _ in self._terms():
            if name in self._ranges and term.free <= values.keys():
                self._ranges[name].check(name, constant_value(with_values(term, values)))

    @abstractmethod
    def _policy(self, values: Mapping[str, float], common: dict[str, Any]) -> Policy: ...

    @property
    def _varying(self) -> frozenset[str]:
        return OF_AN_ARM | OF_A_PULL

    def _terms(self) -> Iterator[tuple[str, Term, frozenset[str]]]:
        """Each term, with its name and the varying letters that it may use."""
        for each in fields(self):
            if hasattr(each.type, "__metadata__") and (term := getattr(self, each.name)) is not None:
                yield each.name, term, cast(Any, each.type).__metadata__[0]


@dataclass(frozen=True, kw_only=True)
class Estimating(Terms):
    """What a rule keeps for each arm, and how often it explores."""

    explore: OfTime = 0
    """The chance of a uniform arm out of all K."""
    initial: Constant = None
    """The mean of an arm that was never pulled."""
    step: OfPulls = None
    """A pull moves the mean by step·(reward − mean), from `initial` or 0. N counts that pull."""
    window: Constant = None
    """S, N and the mean cover only this many of the latest pulls of all arms."""
    memory: Mapping[str, Any] = field(default_factory=dict[str, Any], hash=False)
    """More letters of each arm, which begin at 0, and their values after a pull of any arm."""

    def __post_init__(self) -> None:
        _check_option("memory", self.memory, Mapping)
        object.__setattr__(self, "memory", {name: as_term(name, term) for name, term in self.memory.items()})
        for letter in sorted(self.memory.keys() & {*OF_AN_ARM, *OF_A_PULL, "K", "T"}):
            raise BadInput(f"The letter {letter} has a meaning already; give the memory another name.")
        if self.step is not None and self.window is not None:
            raise BadInput("A mean has a step or a window, not both; keep one.")
        super().__post_init__()

    @property
    def by_counts(self) -> bool:
        return self.step is None and self.window is None and not self.memory

    @property
    def _varying(self) -> frozenset[str]:
        return super()._varying.union(self.memory)

    def _terms(self) -> Iterator[tuple[str, Term, frozenset[str]]]:
        for name, term, letters in super()._terms():
            yield name, term, letters.union(self.memory) if letters == OF_AN_ARM else letters
        for name, term in self.memory.items():
            yield f"memory of {name}", term, self._varying


def _check_option(name: str, value: object, annotation: Any) -> None:
    """Refuse an option that is no formula, if it has the wrong type."""
    kind = get_origin(annotation) or annotation
    if kind in EXAMPLES and not isinstance(value, kind):
        raise BadInput(f"{name}={value!r} is of the wrong kind; write it like {name}={EXAMPLES[kind]}.")


def as_term(name: str, value: object) -> Term:
    if isinstance(value, str):
        refuse_forks(value)
    if isinstance(value, str | Node):
        return parse_term(value)
    if isinstance(value, Real) and math.isfinite(value):
        return num(as_written(cast(float, value)))
    raise BadInput(f"{name}={value!r} is no formula; give text such as '1/(t + 1)', or a finite number.")


def _plain(value: Any) -> object:
    if isinstance(value, Mapping):
        return {name: text(term) for name, term in value.items()}
    return text(value) if isinstance(value, Node) else value
