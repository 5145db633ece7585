"""A statement with all its hypotheses, which is what claims and theorems share."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ..runtime.errors import BadInput
from .probability.reading import read_setting
from .probability.setting import Setting

if TYPE_CHECKING:
    from ..reference import Described


@dataclass(frozen=True, eq=False)
class Assertion:
    """A statement with all its hypotheses. Formulas are text in the kernel's language."""

    id: str
    _: KW_ONLY
    statement: str
    """What is observed goes on the left, and its bound on the right."""
    says: str = ""
    source: str = ""
    assume: Sequence[str] = ()
    integer: Sequence[str] = ()
    random: Sequence[str] = ()
    independent: Sequence[str] = ()
    """Each item, such as "X, Y", names letters and families that are mutually independent."""
    subgaussian: Mapping[str, str] = field(default_factory=dict[str, str])
    bandit: "Described | None" = None
    """A policy, or "any". It brings the bandit's letters, such as mu[a], I[t] and R."""
    let: Mapping[str, str] = field(default_factory=dict[str, str])
    """Abbreviations of terms or events, each of which may use those before it."""

    def __post_init__(self) -> None:
        for name in ("assume", "integer", "random", "independent"):
            self._as_tuple(name, str, "texts")

    def __str__(self) -> str:
        return self.id

    @cached_property
    def setting(self) -> Setting:
        return read_setting(
            assume=self.assume,
            integer=self.integer,
            random=self.random,
            independent=self.independent,
            subgaussian=self.subgaussian,
            bandit=self.bandit,
            let={name: str(meaning) for name, meaning in self.let.items()},
        )

    def _as_tuple(self, name: str, kind: type | tuple[type, ...], wanted: str) -> None:
        """Let one item stand for a list of it."""
        given = getattr(self, name)
        items = tuple(given) if isinstance(given, list | tuple | set | frozenset) else (given,)
        if not all(isinstance(item, kind) for item in items):
            raise BadInput(f"In the claim {self}, `{name}` must be a list of {wanted}.")
        object.__setattr__(self, name, items)


@dataclass(frozen=True, eq=False, kw_only=True)
class Measurable(Assertion):
    """What evidence needs to know of a claim."""

    where: Mapping[str, str] = field(default_factory=dict[str, str])
    """What each letter stands for, in words. No proof can rest on them."""
    trivial: str | None = None
    """A bound that holds for no reason, such as 1 for a probability. No better than this is vacuous."""
    unbounded_rewards: bool = False
    """Whether its evidence may use rewards outside [0, 1]."""
    is_twin: bool = False
