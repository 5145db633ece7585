"""A bound on the regret of a policy that we know, put to the simulator."""

from contextlib import suppress
from dataclasses import dataclass

from ....formulas.printer import text
from ....formulas.terms import ONE, Node, Term, build, num, substitute, var, walk
from ....runtime.errors import BadInput
from ....runtime.executor import Local
from ..outline.links import Link
from ..reading.arithmetic import term
from ..reading.atoms import has
from ..reading.conventions import family, stem
from ..reading.scope import Choice, Informal, ReadingScope, Unread
from ..reading.symbols import Symbols
from .findings import Finding

REGRETS = ("R", "L", "Regret", "regret", "Reg", "calR")
LONG, LONGER = 100, 10_000  # the least horizon at which a bound must hold, and a bound in the limit


@dataclass(frozen=True)
class RegretTheorem:
    policy: str
    bound: str
    least_horizon: int


def regret_theorem(link: Link, symbols: Symbols) -> RegretTheorem | None:
    """The step as a bound in T, K and the gaps, if that is what it is."""
    in_the_limit = has(link.left[:1], r"\lim")
    if not link.policy or link.continues or link.sign.text not in ("<=", "<") or link.is_by_chance:
        return None
    with suppress(Unread, Informal):
        scope = ReadingScope(symbols, Choice.LISTED)
        regret, bound = term(link.left[in_the_limit:], scope), term(link.right, scope)
        regret = regret.args[0] if regret.op == "E" else regret
        if (
            stem(regret.name) not in REGRETS
            or [index.op for index in regret.args] != ["var"]
            or scope.doubts & ~Choice.LISTED
        ):
            return None
        bound = substitute(_over_the_arms(bound, scope), {regret.args[0].name: var("T")})
        if bound.free <= {"T", "K", "Delta"} and all(
            x.name != "Delta" or len(x.args) == 1 for x in walk(bound)
        ):
            return RegretTheorem(link.policy, text(bound), LONGER if in_the_limit else LONG)
    return None


def _over_the_arms(node: Node, scope: ReadingScope) -> Term:
    """With the best arm first, a sum over the positive gaps begins at the second."""
    if node.op == "at" and family(node.name) == "Delta":
        index = node.args[0]
        return (
            build("at", index.args[0] if index.name.startswith("listed") else index, name="Delta")
            if len(node.args) == 1
            else node
        )
    if (
        node.op == "sum"
        and node.args[0] == ONE
        and any(family(name) == "Delta" for name in node.args[2].free)
    ):
        is_listed = node.args[1].name.startswith("n_listed")
        filters = [
            x
            for aside in scope.asides
            if node.args[1] in walk(aside.formula)
            for x in walk(aside.formula)
            if x.op == ">"
        ]
        if not is_listed or [(family(x.args[0].name), x.args[1]) for x in filters] == [("Delta", num(0))]:
            return build("sum", 1 + is_listed, var("K"), _over_the_arms(node.args[2], scope), name=node.name)
    return node.with_args(*(_over_the_arms(arg, scope) for arg in node.args))


def simulated(theorem: RegretTheorem) -> Finding:
    from ... import regret_bound, verify

    reading = f"E[R] <= {theorem.bound} under {theorem.policy}, for T >= {theorem.least_horizon}"
    try:
        claim = regret_bound(
            "theorem", policy=theorem.policy, at_most=theorem.bound, assume=[f"T >= {theorem.least_horizon}"]
        )
        [result] = verify(claim, executor=Local(1)).claims
    except BadInput as error:
        return Finding("undecided", reading, f"It could not be put to the simulator. {error}")
    if result.verdict == "refuted" and result.witness:
        return Finding(
            "slip",
            reading,
            f"Our {theorem.policy} breaks this bound. {result.witness.summary}",
            dict(result.witness.values),
        )
    return Finding(
        "undecided",
        reading,
        f"We have no proof, but the simulator found no arms on which {theorem.policy} breaks it.",
    )
