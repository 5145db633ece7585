"""What a proof may take from a policy's one definition."""

from typing import TYPE_CHECKING

from ....formulas.terms import ZERO, Term, var, walk
from ....runtime.errors import BadInput
from ..setting import BANDIT_CONSTANTS, BANDIT_RANDOM, CHANCE, COINS, NamedPolicy

if TYPE_CHECKING:
    from ....reference import Described, Elimination, Index, Terms, Weights

OF_A_PULL = {"pulled", "reward", "chance"}


def named_policy(described: "Described") -> NamedPolicy:
    """The policy behind an id, a formula, a definition or a class, as proofs know it."""
    from ....reference import definition_of, find_policy, policy_ids

    definition = definition_of(described)
    is_built_in = definition.id in policy_ids() and definition is find_policy(definition.id)
    # A user's function that takes arguments may write them into its rule, so one call shows nothing.
    terms = definition.terms if is_built_in else definition.fixed_terms
    letters = definition.parameters if terms is None else (*terms.parameters, *terms.values)
    for name in letters:
        if name in {*BANDIT_CONSTANTS, *BANDIT_RANDOM, *COINS, CHANCE}:
            raise BadInput(
                f"{name} has a meaning in a bandit; give that parameter of {definition} another name."
            )
    if terms:
        terms.check_options({})
    ranges = {name: definition.parameters[name].allowed for name in letters}
    rule = _readable(terms, set(ranges))
    return NamedPolicy(definition.id if is_built_in else rule or described, ranges, rule, definition)


def _readable(rule: "Terms | None", parameters: set[str]) -> "Index | Weights | Elimination | None":
    """The rule, if the facts of `policies` say all that it does."""
    from ....reference import Elimination, Index, Weights

    match rule:
        case Index() if rule.by_counts and "greedy" not in rule.index.free:
            return None if rule.commit and rule.explore != ZERO else rule
        case Weights() if rule.warm_start == rule.explore == ZERO:
            return rule if _is_exponential(rule, parameters) else None
        case Elimination() if rule.warm_start == ZERO and "t" not in rule.radius.free:
            return rule
        case _:
            return None


def _is_exponential(rule: "Weights", parameters: set[str]) -> bool:
    """Whether each weight is exp of a polynomial in totals, to which each pull adds a bounded amount.

    The amount may be divided by the arm's chance. By induction on time, no chance then comes close to 0.
    """

    def is_polynomial(term: Term, letters: set[str]) -> bool:
        return term.free <= {"K", "T", *parameters, *letters} and all(
            part.op in ("num", "var", "+", "-", "*") or (part.op == "/" and part.args[1] == var("chance"))
            for part in walk(term)
        )

    return (
        rule.weight.op == "exp"
        and is_polynomial(rule.weight.args[0], set(rule.memory))
        and all(
            term.op == "+" and term.args[0] == var(name) and is_polynomial(term.args[1], OF_A_PULL)
            for name, term in rule.memory.items()
        )
    )
