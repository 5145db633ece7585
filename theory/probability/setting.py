"""What a statement is about: which letters are random, and what is assumed of them.

A statement holds in a setting if it is defined and true on every outcome, for all constants and all laws
that meet the assumptions on every outcome.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ...formulas.terms import BINDERS, Family, Formula, Node, Term, substitute

if TYPE_CHECKING:
    from ...reference import Definition, Elimination, Index, Policy, Range, Weights

# The bandit's letters, and how many indices each takes. Outside its range, a letter is 0.
BANDIT_CONSTANTS = {"K": 0, "T": 0, "mu": 1, "Delta": 1, "a_star": 0, "mu_star": 0}
BANDIT_RANDOM = {"X": 2, "Xbar": 2, "I": 1, "N": 2, "Y": 1, "R": 0}
COINS = {"Coin": 1, "Draw": 1}  # whether a named policy explores after t pulls, and the arm that it draws
CHANCE = "Chance"  # Chance[t, a]: how likely a policy of weights is to pull arm a, given its first t pulls
BANDIT_INTEGERS = frozenset({"K", "T", "a_star", "I", "N"})
ANY_POLICY = "any"


@dataclass(frozen=True)
class NamedPolicy:
    """Make one with `trusted.definitions.named_policy`. What holds under one holds under an equal one."""

    identity: Hashable
    """A built-in policy's id. A user's is known by its rule or its own object, as any name may be taken."""
    parameters: "Mapping[str, Range]" = field(hash=False)
    """The constant letters that it brings, with their ranges."""
    rule: "Index | Weights | Elimination | None" = field(compare=False)
    """None if no proof can read it."""
    definition: "Definition[Policy]" = field(compare=False)

    def __str__(self) -> str:
        return self.definition.id


@dataclass(frozen=True)
class Setting:
    """Make one with `reading.read_setting`. No formula in it still has a name that `lets` defines.

    `random` and `integers` include the bandit's letters. Each set in `independent` is one line: its letters,
    and all members of its families, are mutually independent. Two lines say nothing about each other.

    A `bandit` has K >= 1 arms and T >= 1 pulls, and `a_star` is a best arm. Rewards lie in [0, 1], unless X
    is sub-Gaussian. With no `policy`, any may play.

    `subgaussian` gives a constant sigma for a random letter: each member Z of it has a mean, and
    E[exp(s*(Z - E[Z]))] <= exp(s^2*sigma^2/2) for every real s.
    """

    assumptions: tuple[Formula, ...] = ()
    integers: frozenset[str] = frozenset()
    random: frozenset[str] = frozenset()
    independent: tuple[frozenset[str], ...] = ()
    bandit: bool = False
    policy: NamedPolicy | None = None
    subgaussian: Mapping[str, Term] = field(default_factory=dict[str, Term])
    lets: Mapping[str, Node | Family] = field(default_factory=dict[str, Node | Family])
    weighted: bool = False  # whether the policy's weights are known, which gives it the letter `CHANCE`

    @property
    def bandit_letters(self) -> dict[str, int]:
        """The letters that the bandit defines, and how many indices each takes."""
        return BANDIT_CONSTANTS | self.of_the_run | self.coins if self.bandit else {}

    @property
    def coins(self) -> dict[str, int]:
        return COINS if self.policy else {}

    @property
    def parameters(self) -> "Mapping[str, Range]":
        return self.policy.parameters if self.policy else {}

    @property
    def of_the_run(self) -> dict[str, int]:
        """The rewards, and the random letters that follow from them and the policy's coins."""
        return BANDIT_RANDOM | ({CHANCE: 2} if self.weighted else {}) if self.bandit else {}

    def varies(self, node: Node) -> bool:
        """Whether the node may depend on the outcome: it has a random letter outside every E."""
        if node.op == "E" or self.random.isdisjoint(node.free):
            return False
        return (node.op not in BINDERS and node.name in self.random) or any(map(self.varies, node.args))

    def expand(self, node: Node) -> Node:
        """The node with each name of `lets` replaced by what it stands for."""
        return substitute(node, self.lets)
