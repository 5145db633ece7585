"""What a result shows of a claim: its statement, every hypothesis, and what its letters mean."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...formulas.typesetting import Math, typeset
from ...reference import Index
from ..claim import Assertion, Claim, Theorem, Twin
from ..kernel import free, parse_term
from ..probability.reading import as_written
from ..probability.rule_wording import rule_in_words
from ..probability.setting import NamedPolicy
from ..results import ClaimResult, Fact, Variable, Verdict
from ..statement import definitions, shown

BANDIT_LETTERS = {
    "K": "the number of arms",
    "T": "the horizon",
    "mu[a]": "the mean reward of arm a",
    "mu_star": "the highest mean",
    "a_star": "an arm with the highest mean",
    "Delta[a]": "the gap between the highest mean and that of arm a",
    "X[a, n]": "the n-th reward of arm a, all of which are drawn in advance",
    "Xbar[a, n]": "the mean of arm a's first n rewards",
    "I[t]": "the arm chosen after t pulls",
    "Y[t]": "the reward of the pull after t others",
    "N[t, a]": "how many of the first t pulls were of arm a",
    "R": "the regret of one run: the sum of the gaps of the arms pulled",
    "Coin[t]": "1 if the policy explores after t pulls, and 0 if not",
    "Chance[t, a]": "the chance that the policy pulls arm a, given its first t pulls",
    "Draw[t]": "the arm that it then draws",
}
TEX_SIGNS = re.compile(r"[{}\\$%#&]")


def described(claim: Claim, command: str) -> ClaimResult:
    """The claim's result before any check, and so inconclusive."""
    return ClaimResult(
        claim.id,
        claim.title or claim.id,
        claim.topic,
        claim.says,
        claim.source,
        Verdict.INCONCLUSIVE,
        command,
        statement=shown(claim, claim.statement),
        assumptions=tuple(shown(claim, assumption) for assumption in claim.assume),
        definitions=definitions(claim),
        variables=tuple(
            Variable(typeset(parse_term(name)), words) for name, words in _letters(claim).items()
        ),
        hypotheses=tuple(hypotheses(claim)),
    )


def hypotheses(assertion: Assertion) -> Iterator[str]:
    """What the declarations assume, in sentences."""
    setting = assertion.setting
    if setting.bandit:
        law = "lie in [0, 1]" if "X" not in setting.subgaussian else "may be unbounded"
        law = "are 0 or 1" if "X" in setting.integers else law
        yield f"Rewards are independent and {law}, and those of one arm share one law."
        yield _policy(setting.policy)
    if assertion.random:
        yield f"Random: {', '.join(assertion.random)}."
    yield from (f"Mutually independent: {line}." for line in assertion.independent)
    yield from (f"{name} is sub-Gaussian with σ = {sigma}." for name, sigma in assertion.subgaussian.items())
    if assertion.integer:
        yield f"Whole numbers: {', '.join(assertion.integer)}."


def as_fact(theorem: Theorem) -> Fact:
    premises = " ".join(filter(None, (theorem.says, *hypotheses(theorem))))
    conditions = (*definitions(theorem), *(shown(theorem, each) for each in theorem.assume))
    statement = _with(shown(theorem, theorem.statement), conditions)
    return Fact(theorem.id, theorem.name, statement, premises, theorem.source, "theorem")


def as_changed(twin: Twin, false: Claim) -> Math:
    """A twin's statement, with whatever else it changes."""
    changes = [
        *definitions(false, twin.let),
        *(shown(false, x) for x in false.assume if twin.assume is not None),
    ]
    words = f"the policy {false.setting.policy or twin.bandit}"
    policy = [Math(rf"\text{{{TEX_SIGNS.sub('', words)}}}", words)] * bool(twin.bandit)
    return _with(shown(false, false.statement), (*changes, *policy))


def _with(statement: Math, conditions: tuple[Math, ...]) -> Math:
    if not conditions:
        return statement
    return replace(
        statement,
        latex=statement.latex + r" \quad\text{with}\quad " + r";\; ".join(each.latex for each in conditions),
        text=f"{statement.text} with {', '.join(each.text for each in conditions)}",
    )


def _policy(policy: NamedPolicy | None) -> str:
    if policy is None:
        return "The policy is any that sees only its earlier pulls and its own coins."
    ranges = "".join(f" Its {name} is {allowed}." for name, allowed in policy.parameters.items())
    summary = "" if isinstance(policy.rule, Index) else f" {policy.definition.summary}".rstrip()
    return f"The policy is {policy}.{summary} {rule_in_words(policy)}{ranges}"


def _letters(claim: Claim) -> dict[str, str]:
    """The meaning of each letter in the statement, its assumptions, its abbreviations or its proof."""
    shown = (claim.statement, *claim.assume, *map(str, claim.let.values()))
    used = free(*(as_written(claim.setting, each) for each in shown))
    used |= {part for word in claim.words for part in word.split("-")}
    own = {name: words for name, words in BANDIT_LETTERS.items() if parse_term(name).name in used}
    return {**(own if claim.bandit else {}), **claim.where}
