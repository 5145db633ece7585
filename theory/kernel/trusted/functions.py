"""Normal forms for roots, powers, logs and exponentials. Every argument is in its function's domain."""

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import arb, fmpz

from .atoms import AtomKey, Atoms
from .budget import Budget, GiveUp
from .ratio import Ratio, exact, generator, monomials
from .smt import call

FINEST_ROOT = 12


class FinerRoot(Exception):
    """A base needs a root of higher degree than it was given, so the encoding starts again."""


class Functions(Atoms):
    def __init__(self, budget: Budget, degrees: dict[Ratio, int]) -> None:
        super().__init__(budget)
        self.degrees = degrees
        self.graph: list[tuple[Ratio, Ratio]] = []  # pairs (u, exp u), which serve log and exp alike

    def factors(self, value: Ratio) -> Iterator[tuple[Ratio, int]]:
        """|value| as a product of powers of nonnegative factors, which needs no sign."""
        value = self.reduced(value)
        if value.top.is_zero():
            raise GiveUp("0 has no factors")
        for polynomial, side in ((value.top, 1), (value.bottom, -1)):
            content, parts = polynomial.factor()
            for whole, flip in ((abs(content.p), side), (content.q, -side)):
                primes = fmpz(whole).factor() if whole < 2**64 else [(whole, 1)]
                yield from ((Ratio.of(int(prime)), int(power) * flip) for prime, power in primes)
            yield from ((self.magnitude(Ratio(part)), int(power) * side) for part, power in parts)

    def power(self, base: Ratio, exponent: Ratio) -> Ratio:
        k = exponent.constant
        if k is not None and k.denominator <= FINEST_ROOT and base.can_raise(k.numerator):
            if k.denominator == 1:
                return base ** int(k)
            if self.reduced(base).top.is_zero():
                return Ratio.of(0)
            roots = (self.root(factor, k * times) for factor, times in self.factors(base))
            return math.prod(roots, start=Ratio.of(1))
        if self.always(">", base):
            return self.exp(exponent * self.log(base))
        z, new = self.atom("pow", None, base, exponent)
        if new:
            sign = self.sign
            self.state(
                call("=>", sign("==", exponent), sign("==", z - 1)),
                call("=>", sign("==", exponent - 1), sign("==", z - base)),
                call("=", sign("==", z), call("and", sign("==", base), sign(">", exponent))),
                call("=>", "true" if k is not None and k % 2 == 0 else sign(">=", base), sign(">=", z)),
            )
        return z

    def root(self, base: Ratio, k: Fraction) -> Ratio:
        """base^k for base >= 0. Each base has one root, whose degree serves all its powers."""
        if k.denominator == 1:
            return base ** int(k)
        match self.meaning(base):
            case AtomKey("root", int(degree), (inner,)):
                return self.root(inner, k / degree)
            case AtomKey("exp", _, (exponent,)):
                return self.exp(exponent * k)
            case _:
                degree = self.degrees.setdefault(base, k.denominator)
        if degree % k.denominator:
            self.degrees[base] = math.lcm(degree, k.denominator)
            raise FinerRoot
        root, new = self.atom("root", degree, base)
        if new:
            self.state(self.sign(">=", root), self.sign("==", root**degree - base))
            self.roots.append((len(self.atoms) - 1, base, degree))
            self.nonnegative.add(root)
        return root ** int(k * degree)

    def log(self, value: Ratio) -> Ratio:
        total = Ratio.of(0)
        for factor, times in self.factors(value):
            match self.meaning(factor):
                case AtomKey("root", int(degree), (base,)):
                    part = self.log(base) / degree
                case AtomKey("exp", _, (exponent,)):
                    part = exponent
                case _:
                    part, _ = self.atom("log", None, factor)
            self._pair(part, factor)
            total += part * times
        self._pair(total, value)
        return total

    def exp(self, exponent: Ratio) -> Ratio:
        exponent = rest = self.reduced(exponent)
        result = Ratio.of(1)
        # Multiples of a log come out as powers.
        for k, powers in monomials(str(divmod(exponent.top, exponent.bottom)[0])):
            monomial = math.prod((generator(atom) ** n for atom, n in powers.items()), start=Ratio.of(1))
            meaning = self.meaning(monomial)
            if meaning.kind == "log" and k.denominator <= 6 and meaning.args[0].can_raise(k.numerator):
                result *= self.power(meaning.args[0], Ratio.of(k))
                rest -= monomial * k
        if not rest.top.is_zero():
            side = 1 if rest.top.leading_coefficient() > 0 else -1
            atom, _ = self.atom("exp", None, rest * side)
            self.nonnegative.add(atom)
            self._pair(rest * side, atom)
            result *= atom**side
        self._pair(exponent, result)
        return result

    def _pair(self, u: Ratio, e: Ratio) -> None:
        """Record that e = exp(u)."""
        u, e = self.reduced(u), self.reduced(e)
        if (u, e) in self.graph or u.constant == 0 == (e - 1).constant:
            return
        self.graph.append((u, e))
        self.state(self.sign(">", e), *(call("=", self.sign(op, u), self.sign(op, e - 1)) for op in "<>"))
        if (exponent := u.constant) is not None and abs(exponent) < 1000:
            self.bracket(e, lambda: arb(exact(exponent)).exp())
        if (argument := e.constant) is not None and argument > 0:
            self.bracket(u, lambda: arb(exact(argument)).log())
