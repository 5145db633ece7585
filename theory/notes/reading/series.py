"""Sums, products, and the largest or least of several values."""

from functools import partial, reduce
from typing import TYPE_CHECKING

from ....formulas.functions import factorial
from ....formulas.printer import latex
from ....formulas.terms import ONE, Node, Term, anonymous, build, num, rational, substitute, unused, var, walk
from ..proving.classics import geometric_ratio
from . import arithmetic, ranges
from .atoms import Row, every, has, split
from .conventions import ARMS, ROUNDS, SIZES, stem
from .scope import Aside, Choice, ReadingScope, Unread, member
from .symbols import Letter

if TYPE_CHECKING:
    from .arithmetic import Cursor

UNCLEAR_DOTS = "we cannot tell which terms the dots leave out; write a sum"


def series(cursor: "Cursor") -> Term:
    operator = cursor.take()
    spans = ranges.of_operator(operator, cursor.scope, cursor.rest)
    value = _body(cursor, [span.index for span in spans], spreads=operator.text == r"\sum")
    for span in reversed(spans):
        value = _over(operator.text[1:], span, value, cursor.scope)
    return value


def _body(cursor: "Cursor", indices: list[str], spreads: bool) -> Term:
    """The product that follows, and any further terms that would otherwise be left with a loose index."""
    cursor.scope.bound += indices
    try:
        value = cursor.product()
        while (
            spreads
            and cursor.next_is("+", "-")
            and (_mentions(cursor.rest, indices) or _is_best(cursor.rest))
        ):
            before, sign = cursor.rest, cursor.take()
            further = cursor.product()
            is_loose = not further.free.isdisjoint(set(indices) - set(cursor.scope.bound[: -len(indices)]))
            if not (is_loose or (_is_best(before) and cursor.scope.chosen(Choice.SUM))):
                cursor.rest = before
                break
            value = build(sign.text, value, further)
        return value
    finally:
        del cursor.scope.bound[-len(indices) :]


def _is_best(rest: Row) -> bool:
    """Whether a term such as - μ(a*) follows, which authors often leave outside the brackets of a regret."""
    starred = any(atom.text.endswith("_star") for row in every(rest[1:3]) for atom in row)
    return has(rest[:1], "-") and starred and rest[1].is_name


def _mentions(row: Row, indices: list[str]) -> bool:
    return any(stem(atom.text) in map(stem, indices) for inner in every(row) for atom in inner)


def _over(op: str, span: "ranges.Span", body: Term, scope: ReadingScope) -> Term:
    if span.is_endless:
        if (
            op == "sum"
            and not span.filter
            and (closed := _zeta(span, body) or _power_series(span, body, scope))
        ):
            return closed
        scope.is_truncated = True
    if span.filter is None:
        return build(op, span.first, span.last, body, name=span.index)
    if op == "prod" or any(_may_lack_a_value(part, span.index) for part in walk(body)):
        scope.doubts |= Choice.LISTED
    if Choice.LISTED not in scope.choices:
        return build(op, span.first, span.last, build("ind", span.filter) * body, name=span.index)
    meeting = build("and", _within(span), span.filter)
    count, outer = _made("n_listed", "how many values meet the condition", meeting, span, scope)
    listed, _ = _made("listed", "the values that meet the condition, in order", meeting, span, scope, 1)
    each = build("at", *listed.args, var(span.index), name=listed.name)
    meets = build("forall", 1, count, substitute(meeting, {span.index: each}), name=span.index)
    sized = build("and", build(">=", count, 0), build("<=", count, span.last - span.first + 1))
    scope.asides.append(Aside(build("and", sized, meets), outer))
    return build(op, 1, count, substitute(body, {span.index: each}), name=span.index)


def _may_lack_a_value(part: Node, index: str) -> bool:
    return part.op in ("/", "log") and index in part.args[-1].free


def _zeta(span: "ranges.Span", body: Term) -> Term | None:
    """The sum of c/t^p from t = 1."""
    index = var(span.index)
    match body:
        case Node("/", (factor, Node("^", (base, power)))) if base == index and index.name not in factor.free:
            exponent = rational(power)
        case Node("^", (base, power)) if base == index:
            factor, exponent = ONE, rational(-power)
        case _:
            return None
    if span.first != ONE or exponent is None or exponent <= 1:
        return None
    return factor * (Node("pi") ** 2 / 6 if exponent == 2 else Node("zeta", value=exponent))


def _power_series(span: "ranges.Span", body: Term, scope: ReadingScope) -> Term | None:
    """The sum of a geometric series, or of x^k/k!."""
    index, first = var(span.index), rational(span.first)
    match body:
        case Node("/", (Node("^", (base, power)), divisor)) if power == index and first in (0, 1):
            if anonymous(divisor) == anonymous(factorial(index)) and span.index not in base.free:
                return build("exp", base) - 1 if first else build("exp", base)
        case _:
            pass
    if (ratio := geometric_ratio(body, span.index)) is None or not ratio.free.isdisjoint(scope.bound):
        return None
    scope.duties.append(build("<", build("abs", ratio), 1))
    return substitute(body, {span.index: span.first}) / (ONE - ratio)


def with_dots(before: Term, last: Term) -> Term:
    """The sum x_1 + x_2 + … + x_n, given the terms on either side of its dots."""
    index, ends = var(unused("i", before.free | last.free)), set[tuple[Term, Term]]()

    def general(one: Node, other: Node) -> Node:
        if one.op == "num" and one.value.denominator == 1 and one != other:
            ends.add((one, other))
            return index
        if (one.op, one.name, len(one.args)) != (other.op, other.name, len(other.args)):
            raise Unread(UNCLEAR_DOTS)
        return one.with_args(*map(general, one.args, other.args))

    earlier, term = before.args if before.op == "+" else (None, before)
    body = general(term, last)
    if len(ends) != 1 or body == index:
        raise Unread(UNCLEAR_DOTS)
    [(first, end)] = ends
    while earlier:  # each earlier term must be the one before in the series
        first = num(first.value - 1)
        earlier, term = earlier.args if earlier.op == "+" else (None, earlier)
        if term != substitute(body, {index.name: first}):
            raise Unread(UNCLEAR_DOTS)
    return build("sum", first, end, body, name=index.name)


def _within(span: "ranges.Span") -> Node:
    return build("and", build("<=", span.first, var(span.index)), build("<=", var(span.index), span.last))


def _made(
    kind: str, meaning: str, about: Node, span: "ranges.Span", scope: ReadingScope, further: int = 0
) -> tuple[Term, frozenset[str]]:
    """A new letter that depends on the indices in `about`, and those indices."""
    indexing = {x.name for part in walk(about) if part.op == "at" for x in walk(*part.args) if x.op == "var"}
    outer = sorted((indexing | set(scope.bound)) & about.free - {span.index})
    key = kind, anonymous(build("forall", span.first, span.last, about, name=span.index))
    letter = scope.symbols.named(
        key, Letter(kind, latex(about), len(outer) + further, meaning, about.free - {span.index})
    )
    return member(letter.name, list(map(var, outer))), frozenset(outer)


def extreme(cursor: "Cursor") -> Term:
    scope, start = cursor.scope, cursor.rest
    operator = cursor.take()
    gives_index = operator.text.startswith(r"\arg")
    if operator.text == r"\arg":
        operator = cursor.take()
    op = "max" if operator.text.endswith(("max", "sup")) else "min"
    if not operator.sub and not gives_index and cursor.next_is("(", "[", r"\{"):
        bracket = cursor.take()
        if has(bracket.inside, ":", r"\mid") or not has(bracket.inside, ","):
            return scope.whole(op, (operator, bracket))
        values = [arithmetic.term(each, scope) for each in split(bracket.inside, ",")]
        return cursor.raised(reduce(partial(build, op), values), bracket.sup)
    letters = [stem(atom.text) for atom in operator.sub if atom.is_name]
    spans = (
        []
        if letters and letters[0] not in ARMS | ROUNDS | SIZES
        else ranges.of_operator(operator, scope, cursor.rest)
    )
    if not spans or any(span.is_endless for span in spans):  # the extreme may be attained nowhere
        _body(cursor, letters[:1] or [""], spreads=True)
        return scope.whole(operator.text[1:], start[: len(start) - len(cursor.rest)])
    if gives_index and len(spans) > 1:
        raise Unread("it chooses several indices at once")
    value = _body(cursor, [span.index for span in spans], spreads=True)
    if value.op == "-" and value.args[0] == value.args[1]:
        raise Unread("its index seems to stand outside it too; give one of the two another letter")
    for span in reversed(spans):
        best = _attaining(op, span, value, scope)
        value = best if gives_index else substitute(value, {span.index: best})
    return value


def _attaining(op: str, span: "ranges.Span", body: Term, scope: ReadingScope) -> Term:
    """A letter for an index at which the body is largest, or least."""
    allowed = build("and", _within(span), span.filter) if span.filter else _within(span)
    meaning = f"an index at which this is {'largest' if op == 'max' else 'least'}"
    best, outer = _made(
        f"arg{op}", meaning, body * build("ind", span.filter) if span.filter else body, span, scope
    )
    beats = build("<=" if op == "max" else ">=", body, substitute(body, {span.index: best}))
    everywhere = build(
        "forall",
        span.first,
        span.last,
        build("=>", span.filter, beats) if span.filter else beats,
        name=span.index,
    )
    scope.asides += [Aside(substitute(allowed, {span.index: best}), outer), Aside(everywhere, outer)]
    return best
