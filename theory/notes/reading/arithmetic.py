"""Read a row of atoms as a term."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from ....formulas import functions
from ....formulas.terms import ONE, PI, Term, build, num, rational, var
from ..documents.tokens import BROKEN
from . import calculus, chance, logic, ranges, series
from .atoms import PROSE, Atom, Row, has, split
from .scope import Choice, Informal, ReadingScope, Unread, member

ORDERS = ("O", "o", "calO", "O_tilde", "calO_tilde", "Omega", "Omega_tilde", "Theta", "Theta_tilde")
FENCES = {"|": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
FUNCTIONS = (r"\log", r"\exp", r"\sinh", r"\cosh", r"\tanh")
LACKING = (r"\det", r"\sin", r"\cos", r"\tan", r"\Gamma", r"\nabla", r"\lg")
EXTREMES = (r"\max", r"\min", r"\sup", r"\inf", r"\arg", r"\argmax", r"\argmin")
TIMES = (r"\cdot", "*")
KNOWN_SIGNS = {
    BROKEN: "its brackets or braces do not balance",
    r"\dots": "it leaves terms out with dots; write a sum",
    r"\begin": "it has a matrix",
    r"\deep": "it is nested too deeply",
    r"\infty": "infinity is not a number here",
    r"\pm": "it has two signs; state each case",
    "}": "its brackets or braces do not balance",
    ")": "its brackets or braces do not balance",
}


def term(row: Row, scope: ReadingScope) -> Term:
    cursor = Cursor(row, scope)
    value = cursor.total()
    if cursor.rest:
        raise unexpected(cursor.rest[0])
    return value


def unexpected(atom: Atom) -> Unread:
    if atom.text == PROSE:
        return Unread(f"it has words, {atom.words!r}, inside a term")
    if atom.text in KNOWN_SIGNS:
        return Unread(KNOWN_SIGNS[atom.text])
    if atom.tex[1:].isalpha() and atom.tex == atom.text:
        return Unread(f"{atom.tex} is not a macro that the document defines or that we know")
    return Unread(f"{atom.tex} is not expected here")


class Cursor:
    """One method for each level of precedence, loosest first. Each takes what it reads from `rest`."""

    def __init__(self, row: Row, scope: ReadingScope) -> None:
        self.rest, self.scope = row, scope

    def next_is(self, *texts: str) -> bool:
        return has(self.rest[:1], *texts)

    def take(self) -> Atom:
        if not self.rest:
            raise Unread("a term is missing")
        self.scope.spend()
        atom, self.rest = self.rest[0], self.rest[1:]
        return atom

    def total(self) -> Term:
        value = self.product()
        while self.next_is("+", "-"):
            if self.next_is("+") and has(self.rest[1:2], r"\dots") and has(self.rest[2:3], "+"):
                self.rest = self.rest[3:]
                value = series.with_dots(value, self.product())
            else:
                value = build(self.take().text, value, self.product())
        return value

    def product(self) -> Term:
        if self.next_is("+", "-"):
            return -self.product() if self.take().text == "-" else self.product()
        value = self.factor()
        while self.rest and not self.next_is("+", "-", ",", r"\and", r"\or"):
            if self.next_is("/"):
                self.take()
                value /= self.divisor()
            else:
                explicit = self.next_is(*TIMES) and self.take()
                value *= self.product() if explicit and self.next_is("-") else self.factor()
        while self.next_is(r"\and", r"\or"):
            value = build("min" if self.take().text == r"\and" else "max", value, self.product())
        return value

    def divisor(self) -> Term:
        value = self.factor()
        if self.is_simple() or self.next_is(r"\sqrt", "(", *FUNCTIONS):
            usually_divides = self.is_simple() or self.next_is(r"\sqrt")
            if usually_divides != self.scope.chosen(Choice.DIVISOR):
                value *= self.factor()
                while self.is_simple():
                    value *= self.factor()
        return value

    def is_simple(self) -> bool:
        """Whether a letter or a number is next."""
        return bool(self.rest) and self.rest[0].text[0].isalnum() and not chance.begins(self.rest)

    def factor(self) -> Term:
        value = self.primary()
        return functions.factorial(value) if self.next_is("!") and self.take() else value

    def raised(self, value: Term, power: Row) -> Term:
        if has(power, "+") and len(power) == 1:
            return build("max", value, 0)
        return functions.power(value, term(power, self.scope)) if power else value

    def primary(self) -> Term:
        scope = self.scope
        if chance.begins(self.rest):
            return chance.operator(self)
        if calculus.begins(self.rest):
            return calculus.operator(self)
        if self.next_is(r"\sum", r"\prod"):
            return series.series(self)
        if self.next_is(*EXTREMES):
            return series.extreme(self)
        atom = self.take()
        if atom.text in (r"\lim", r"\limsup", r"\liminf") or (atom.text in ORDERS and self.next_is("(", "[")):
            raise Informal
        if atom.text.isdigit():
            return self.number(atom)
        if atom.is_name:
            return self.symbol(atom)
        if atom.text in FUNCTIONS:
            return self.call(atom)
        if atom.text in LACKING:
            return scope.whole(
                atom.text[1:], (atom, self.take(), *([self.take()] if self.next_is("(") else []))
            )
        if atom.text in (r"\|", r"\langle"):
            plain = Atom(atom.text, atom.place, atom.tex, atom.args, atom.sub, closer=atom.closer)
            value = (
                build("abs", scope.whole("norm", (plain,)))
                if atom.text == r"\|"
                else scope.whole("inner", (plain,))
            )
            return self.raised(value, atom.sup)
        if atom.closer and has(atom.sub, "+"):
            return self.raised(build("max", term(atom.inside, scope), 0), atom.sup)
        if atom.closer and atom.sub:
            return calculus.between_limits(atom, scope)
        return self.raised(self.enclosed(atom), atom.sup)

    def enclosed(self, atom: Atom) -> Term:
        if atom.text == r"\begin" and atom.tex == "cases":
            return logic.by_cases(atom.inside, self.scope)
        if not (atom.closer or atom.text in (r"\frac", r"\sqrt", r"\binom")):
            raise unexpected(atom)
        if has(atom.inside, ","):
            raise Unread("a list or a set stands where a number should")
        args = [term(arg, self.scope) for arg in atom.args]
        match atom.text:
            case r"\frac":
                return args[0] / args[1]
            case r"\sqrt":
                degree = rational(args[1]) if args[1:] else 2
                return args[0] ** (1 / Fraction(degree) if degree else ONE / args[1])
            case r"\binom":
                return functions.FUNCTIONS["binomial"][1](*args)
            case fence:
                return build(FENCES[fence], args[0]) if fence in FENCES else args[0]

    def number(self, atom: Atom) -> Term:
        digits = atom.text
        while atom.is_bare and self.rest and (self.rest[0].text.isdigit() or self.next_is(".")):
            digits += (atom := self.take()).text
        if atom.sub or not re.fullmatch(r"[0-9]{1,40}(\.[0-9]{1,40})?", digits):
            raise Unread(f"{digits} is not a number that we can read")
        if self.next_is(r"\frac") and all(x.text.isdigit() for arg in self.rest[0].args for x in arg):
            raise Unread("a number before a fraction of numbers may be a sum or a product")
        return self.raised(num(Fraction(digits)), atom.sup)

    def symbol(self, atom: Atom) -> Term:
        symbols = self.scope.symbols
        if (index := ranges.indexed_name(atom)) in self.scope.bound:
            return self.raised(var(index), atom.sup)
        use = symbols.use(atom)
        if has(use.power, r"\top", r"\intercal", r"\dagger") or symbols.is_a_vector(atom):
            raise Unread("it has vectors, and we read only numbers")
        if atom.text == "P" and atom.is_bare and self.next_is("(") and len(self.rest[0].inside) > 1:
            raise Unread("a number stands where an event should")
        bracket = self.take() if self.next_is("(") and symbols.is_applied(use, self.rest[0]) else None
        if bracket and [x.text for x in use.power] == ["-", "1"]:
            raise Unread("it has an inverse function")
        if not (bracket or use.below) and use.name in ("e", "pi"):
            return self.raised(functions.E if use.name == "e" else PI, use.power)
        arguments = split(bracket.inside, ",", ";", r"\mid") if bracket else []
        if bracket and has(bracket.inside, r"\dots"):
            whole = self.scope.whole(f"{use.name}_at", (atom, replace(bracket, sup=())))
            return self.raised(whole, bracket.sup)
        letter, scripts = symbols.letter(use, len(arguments))
        if any(has(argument, r"\cdot") and len(argument) == 1 for argument in arguments):
            raise Unread("a function stands where a number should")
        value = self.raised(
            member(letter.name, [term(x, self.scope) for x in (*scripts, *arguments)]), use.power
        )
        return self.raised(value, bracket.sup) if bracket else value

    def call(self, atom: Atom) -> Term:
        function = functions.FUNCTIONS[atom.text[1:]][1]
        base = [term(atom.sub, self.scope)] if atom.sub and atom.text == r"\log" else []
        if atom.text == r"\log" and not base and "ln" not in atom.tex and self.scope.symbols.has_another_base:
            raise Unread(r"the text may give \log another base; write \ln or \log_2")
        if not self.next_is("(", "[", r"\{") or (self.rest[0].sup and self.scope.chosen(Choice.POWER)):
            return self.raised(function(self.operand(), *base), atom.sup)
        bracket = self.take()
        return self.raised(
            self.raised(function(term(bracket.inside, self.scope), *base), bracket.sup), atom.sup
        )

    def operand(self) -> Term:
        """What a function without brackets takes: in log 2T, both factors."""
        if self.next_is("-"):
            return self.product()
        opens_simply, factors = self.is_simple(), [self.factor()]
        while (
            opens_simply
            and self.is_simple()
            and (factors[0].op == "num" or not self.scope.chosen(Choice.DIVISOR))
        ):
            factors.append(self.factor())
        value = reduce(lambda left, right: left * right, factors)
        if (
            self.next_is("/")
            and not has(self.rest[1:2], *FUNCTIONS)
            and (value == ONE) != self.scope.chosen(Choice.LOG)
        ):
            self.take()
            value /= self.divisor()
        return value
