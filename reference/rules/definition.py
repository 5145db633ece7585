"""A policy's id and parameters, and the function that builds it for a given bandit."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any, Generic, TypeVar, cast, overload

from ...formulas.arrays import evaluate
from ...formulas.parser import parse_term
from ...formulas.terms import var
from ...runtime.errors import BadInput, BanditproofError, unknown
from ..checks import ANY, Range, check_size
from .interface import Policy
from .kinds import IndexPolicy
from .written import Index, Terms
from .written.terms import Estimating

Kind = TypeVar("Kind", bound=Policy, covariant=True)
Built = TypeVar("Built", bound=Policy)


@dataclass(frozen=True)
class Parameter:
    meaning: str = ""
    allowed: Range = ANY
    default: float | str | None = None
    """A number, or a formula in K and T. The signature of the policy's function may give it instead."""


@dataclass(frozen=True, eq=False)
class Definition(Generic[Kind]):
    """Call it as `ucb(arms=2, horizon=100, delta=0.05)` to check the values and build the policy."""

    id: str
    summary: str
    parameters: Mapping[str, Parameter]
    build: Callable[..., Kind | Terms]

    def __str__(self) -> str:
        return self.id

    @property
    def terms(self) -> Terms | None:
        """The rule under the default settings, with K, T and the parameters as letters."""
        return self(2, 2).terms

    @property
    def fixed_terms(self) -> Terms | None:
        """The rule with its `values` written in, if its function takes no argument that could change it."""
        built = None if inspect.signature(self.build).parameters else self._built(2, 2, {})
        return built.without_values() if isinstance(built, Terms) else None

    def check(self, params: Mapping[str, float]) -> dict[str, float]:
        """The values given, once they are known to be allowed, with the others' numeric defaults."""
        for name in params:
            if name not in self.parameters:
                raise unknown(f"{self.id} parameter", name, self.parameters)
        return {
            name: parameter.allowed.check(name, cast(float, value))
            for name, parameter in self.parameters.items()
            if (value := params.get(name, parameter.default)) is not None
            and (name in params or not isinstance(value, str))
        }

    def __call__(self, arms: int, horizon: int, **params: float) -> Kind:
        arms, horizon = check_size(arms, horizon)
        derived = {
            name: float(evaluate(parse_term(parameter.default), {"K": arms, "T": horizon}))
            for name, parameter in self.parameters.items()
            if isinstance(parameter.default, str)
        }
        values = self.check(derived | params)
        built = self._built(arms, horizon, values)
        if isinstance(built, Terms):
            used = {name: value for name, value in values.items() if name in built.parameters}
            return cast(Kind, built.build(arms, horizon, **used).relabelled(name=self.id, params=values))
        if not isinstance(built, Policy):
            raise BadInput(f"The function of {self.id} returned {built!r}; return an Index or another kind.")
        if built.terms and (built.arms, built.horizon) != (arms, horizon):
            built = replace(built)  # its terms meant other sizes
        return cast(
            Kind,
            built.relabelled(name=self.id, arms=arms, horizon=horizon, params={**values, **built.params}),
        )

    def _built(self, arms: int, horizon: int, values: Mapping[str, float]) -> object:
        arguments = list(inspect.signature(self.build).parameters.items())
        for name, argument in arguments[2:]:
            if (
                name not in values
                and argument.default is argument.empty
                and argument.kind != argument.VAR_KEYWORD
            ):
                raise BadInput(f"The policy {self.id} needs a value for its parameter {name}.")
        try:
            built = self.build(arms, horizon, **values) if arguments else self.build()
        except BanditproofError:
            raise
        except Exception as error:
            raise BadInput(
                f"The policy {self.id} cannot be built ({type(error).__name__}: {error})."
            ) from error
        for name in sorted(built.parameters - self.parameters.keys()) if isinstance(built, Terms) else ():
            place = "its function" if arguments else "@policy"
            raise BadInput(
                f"The rule of {self.id} has the letter {name}; declare it as a parameter of {place}."
            )
        return built


@dataclass(frozen=True)
class _Defining:
    id: str
    described: Mapping[str, Parameter]

    @overload
    def __call__(self, build: Callable[..., Built]) -> Definition[Built]: ...
    @overload
    def __call__(self, build: Callable[..., Terms]) -> Definition[Policy]: ...
    def __call__(self, build: Callable[..., Any]) -> Definition[Policy]:
        arguments = list(inspect.signature(build).parameters.items())
        parameters = {} if arguments else dict(self.described)
        for name, argument in arguments[2:]:
            parameters[name] = self.described.get(name, Parameter())
            if argument.default is not argument.empty:
                parameters[name] = replace(parameters[name], default=argument.default)
        for name in self.described.keys() - parameters.keys():
            raise unknown(f"{self.id} parameter", name, parameters)
        return Definition(self.id, (inspect.getdoc(build) or "").partition("\n")[0], parameters, build)


def policy(id: str, /, **described: Parameter) -> _Defining:
    """Define a policy by a function, whose docstring sums it up.

    It takes nothing and returns terms, or takes (arms, horizon, parameters…) and returns terms or a policy.
    """
    return _Defining(id, described)


def defined_by(terms: Terms) -> Definition[Policy]:
    """The definition whose parameters are the terms' free letters."""
    return Definition(str(terms), "", dict.fromkeys(terms.parameters, Parameter()), lambda: terms)


def defined_by_class(kind: type[Policy]) -> Definition[Policy]:
    """The definition whose parameters are the fields that the class adds, if they are or may be numbers."""
    common = {each.name for each in fields(Policy)}
    own = [each for each in inspect.signature(kind).parameters.values() if each.name not in common]
    return defined_by_arguments(kind.__name__, "", own, lambda arguments: kind(**arguments))


def defined_by_arguments(
    id: str, summary: str, arguments: Iterable[inspect.Parameter], make: Callable[[dict[str, Any]], Policy]
) -> Definition[Policy]:
    """The definition whose parameters are those of a constructor's arguments that are or may be numbers."""
    defaults: dict[str, Any] = {
        each.name: each.default
        for each in arguments
        if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
        and (isinstance(each.default, Real) or each.default is None or each.default is each.empty)
    }

    def build(arms: int, horizon: int, /, **params: float) -> Policy:
        for name, default in defaults.items():
            if name not in params and default is inspect.Parameter.empty:
                raise BadInput(f"The policy {id} needs a value for its parameter {name}.")
        return make({name: _like(defaults[name], value) for name, value in params.items()})

    parameters = {
        name: Parameter(default=value if value in ANY else None) for name, value in defaults.items()
    }
    return Definition(id, summary, parameters, build)


def _like(default: object, value: float) -> float:
    """A whole value as an integer or a truth value, unless the default is a float."""
    if isinstance(default, bool):
        return bool(value)
    return int(value) if value.is_integer() and not isinstance(default, float) else value


def without_warm_start(definition: Definition[Policy], initial: float) -> Definition[Policy]:
    """The same definition, whose policies begin from this estimate of every arm."""

    def build(arms: int, horizon: int, **params: float) -> Policy:
        built = definition(arms, horizon, **params)
        begun = _begun_from(built, ANY.check("initial", initial))
        return begun.relabelled(params={**built.params, "initial": initial})

    return replace(definition, build=build)


def _begun_from(built: Policy, initial: float) -> Policy:
    terms = built.terms
    if not built.keeps_its_choice:
        if isinstance(built, IndexPolicy) and not (isinstance(terms, Index) and terms.index == var("mean")):
            return built.from_estimates(initial)  # which leaves out an untried arm's bonus
        if isinstance(terms, Estimating):
            return built.edited(warm_start=0, initial=initial)
    raise BadInput(f"The policy {built.name} cannot begin from initial estimates; leave them out.")
