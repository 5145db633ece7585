"""What the proofs know of a named policy's choices, for a reader to check."""

from ...formulas.printer import text
from ...formulas.terms import ONE, ZERO, free
from .setting import NamedPolicy

LETTERS = {"N": "N is the arm's count", "S": "S is its total reward", "t": "t counts the pulls so far"}
UNREAD = "No proof can read its rule, so it counts as any policy."


def rule_in_words(policy: NamedPolicy) -> str:
    from ...reference import Index

    if not isinstance(rule := policy.rule, Index):
        return f"Its rule is {rule}." if rule else UNREAD
    start = {ZERO: "", ONE: "each arm once, and then "}.get(rule.warm_start)
    start = f"each arm {text(rule.warm_start)} times, and then " if start is None else start
    explore = "" if rule.explore == ZERO else f", or with probability {text(rule.explore)} a uniform arm"
    kept = ", which it keeps" * rule.commit
    letters = [words for name, words in LETTERS.items() if name in free(rule.index, rule.explore)]
    if not start and rule.initial is not None and "mean" in rule.index.free:
        letters.append(f"an untried arm's mean is {text(rule.initial)}")
    key = f" Here {' and '.join(letters)}." * bool(letters)
    return f"It pulls {start}an arm with the highest {text(rule.index)}{kept}{explore}.{key}"
