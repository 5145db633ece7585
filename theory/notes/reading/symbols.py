"""Settle what each symbol is, once for the document, from all its uses."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from .atoms import Atom, Row, as_tex, every, has, split
from .conventions import ARMS, COUNTS, MEANS, PARAMETERS, ROUNDS, SIZES, family, stem

WEIGHTS = ("w", "W", "Z", "Phi", "L", "ell")
Shape: TypeAlias = tuple[int, int, int]  # how many indices stand below, above and in brackets


@dataclass
class Letter:
    """A name of ours. `parts` are the letters within something that we read as a whole, such as a norm."""

    name: str
    tex: str
    indices: int = 0
    meaning: str = ""
    parts: frozenset[str] | None = None


@dataclass(frozen=True)
class Use:
    """A symbol where it stands: its name with any label, its indices, and the power that it is raised to."""

    name: str
    below: tuple[Row, ...]
    above: tuple[Row, ...]
    power: Row
    atom: Atom

    @property
    def key(self) -> tuple[str, int, int]:
        return self.name, len(self.below), len(self.above)


@dataclass
class Corrections:
    """What the author's comments say of a letter."""

    functions: set[str] = field(default_factory=set[str])
    numbers: set[str] = field(default_factory=set[str])
    random: set[str] = field(default_factory=set[str])
    constants: set[str] = field(default_factory=set[str])
    integers: set[str] = field(default_factory=set[str])
    reals: set[str] = field(default_factory=set[str])


class Symbols:
    """Where the uses leave doubt, a family wins over a product or a power. What holds for every family
    also holds for those, so the doubt can cost a proof but cannot give a false one."""

    def __init__(self, formulas: Iterable[Row], corrections: Corrections) -> None:
        rows = [row for formula in formulas for row in every(formula)]
        self.corrections = corrections
        self.letters: dict[str, Letter] = {}
        self.raises_arms = any(atom.is_name and _is_marked_arm(atom.sup) for row in rows for atom in row)
        self.names = {atom.text for row in rows for atom in row if atom.is_name}
        self.indices = {each.text for row in rows for atom in row for each in atom.sub}
        self.has_another_base = False  # the text speaks of logarithms that are not natural
        self.vectors: set[tuple[str, bool]] = set()  # so described, and whether with an index
        self.rewards: set[str] = set()  # the letters that are said to be the reward of a round
        self.counts: dict[str, bool] = {}  # said to count pulls, and whether only those before a round
        self._raised = {
            atom.text for row in rows for atom in row if len(atom.sup) == 1 and stem(atom.sup[0].text) in ARMS
        }
        self._timed = {_script_key(atom) for row in rows for atom in row if _has_a_round_above(atom)}
        self._alone: set[tuple[str, int, int]] = set()
        self._applied: set[tuple[str, int, int]] = set()
        self._lettered: set[tuple[str, int, int]] = set()  # has an index that is not a numeral
        self._named: dict[object, Letter] = {}
        self._ranges = defaultdict[str, Counter[tuple[str, str]]](Counter)
        self._limits: dict[tuple[str, str], tuple[Row, Row]] = {}
        for row in rows:
            for atom, after in zip(row, (*row[1:], None), strict=False):
                self._survey(atom, after)
        self._scalars = {name for name, below, above in self._alone if not below and not above}

    def _survey(self, atom: Atom, after: Atom | None) -> None:
        if atom.is_name:
            use = self.use(atom)
            if not (after and after.text == "("):
                self._alone.add(use.key)
            elif _is_argument(after) or has(after.inside, ","):
                self._applied.add(use.key)
            if not all(each.text.isdigit() for index in (*use.below, *use.above) for each in index):
                self._lettered.add(use.key)
        elif atom.text in (r"\sum", r"\prod") and has(atom.sub[1:2], "=") and atom.sup:
            first, last = atom.sub[2:], atom.sup
            if all(x.text.isdigit() for x in first) and last[0].text in "KTnNkmd" and last[0].is_bare:
                key = as_tex(first), as_tex(last)
                self._ranges[atom.sub[0].text][key] += 1
                self._limits[key] = first, last
        elif has(atom.sub[1:2], r"\in") and len(atom.sub) == 3 and atom.sub[2].text == "[":  # a ∈ [N]
            last = atom.sub[2].inside
            if len(last) == 1 and last[0].text in SIZES and last[0].is_bare:
                self._ranges[atom.sub[0].text]["1", last[0].tex] += 1
                self._limits["1", last[0].tex] = (Atom("1", atom.place, "1"),), last

    def usual_range(self, index: str) -> tuple[Row, Row] | None:
        """The limits that the document most often gives this index."""
        return next((self._limits[key] for key, _ in self._ranges[index].most_common(1)), None)

    def counts_from_zero(self, size: Row) -> bool:
        """Whether some sum runs from 0 to one less than this."""
        return ("0", f"{as_tex(size)} - 1") in self._limits

    def use(self, atom: Atom) -> Use:
        name, below = atom.text, list[Row]()
        for index in split(atom.sub, ",", ";") if atom.sub else ():
            if _is_label(index):
                name += "_" + "".join(each.text.strip("\\").replace("*", "star") for each in index)
            elif all(each.is_name and each.is_bare and len(each.text) == 1 for each in index):
                below += [(each,) for each in index]
            else:
                below.append(index)
        above, power = (), atom.sup
        if (
            has(power[:1], "(")
            and all(x.text.isdigit() for x in power[1:])
            and not power[0].sup
            and _is_index(power[0].inside)
        ):
            above, power = tuple(split(power[0].inside, ",")), power[1:]
        elif len(power) == 1 and power[0].tex.startswith((r"\mathrm", r"\mathcal")):
            name, power = f"{name}_{power[0].text}", ()
        elif (
            self.raises_arms
            and len(power) == 1
            and name != "e"
            and (stem(power[0].text) in ARMS or (power[0].text in "01" and atom.text in self._raised))
        ) or (_script_key(atom) in self._timed and has(power[:1], *ROUNDS, "T", "0", "1")):
            above, power = (power,), ()
        return Use(name, tuple(below), above, power, atom)

    def is_a_vector(self, atom: Atom) -> bool:
        return _script_key(atom) in self.vectors

    def call_vectors(self, row: Row) -> None:
        self.vectors.update(_script_key(atom) for atom in row if atom.is_name)

    def is_applied(self, use: Use, bracket: Atom) -> bool:
        """Whether the bracket after a symbol holds its indices, as in N(t - 1), and is not a factor."""
        if has(bracket.inside, ",", ";", r"\mid") or use.name in self.corrections.functions:
            return True
        if use.name in self.corrections.numbers or (
            use.name in ("e", "pi") and use.atom.is_bare and not _is_argument(bracket)
        ):
            return False
        is_index = _is_index(bracket.inside) and not bracket.inside[0].sup
        if use.key in self._applied:
            return use.key not in self._alone or is_index
        if use.below and is_index and bracket.inside[0].text in (*ROUNDS, *SIZES):
            return True
        is_factor = use.power or (use.name in PARAMETERS | MEANS and not (use.name in COUNTS and is_index))
        return use.key not in self._alone and not is_factor

    def letter(self, use: Use, arguments: int) -> tuple[Letter, tuple[Row, ...]]:
        """The symbol's name, and its scripts that are indices. T_0 has none unless there is a T_i."""
        name, scripts, shape = use.name, (*use.below, *use.above), (*use.key[1:], arguments)
        if use.key not in self._lettered and scripts:
            name += "_" + "_".join("".join(each.text for each in index) for index in scripts)
            scripts, shape = (), (0, 0, arguments)
        tex = as_tex((replace(use.atom, sup=() if use.power else use.atom.sup),))
        wanted = f"{name}_of" if any(shape) and name in self._scalars else name
        return self.named(
            (name, shape), Letter(wanted, tex + r"(\cdot)" * bool(arguments), sum(shape))
        ), scripts

    def named(self, key: object, letter: Letter) -> Letter:
        """The letter that this key has, or else the one given, under a name that no other has."""
        if key not in self._named:
            wanted, count = letter.name, 1
            while letter.name in self.letters:
                letter.name = f"{wanted}_{(count := count + 1)}"
            self._named[key] = self.letters[letter.name] = letter
        return self._named[key]

    def with_one_index(self, name: str) -> str | None:
        """Our name for the letter where it has one index, even if no formula that was read has it so."""
        found = next((x for x, each in self.letters.items() if family(x) == name and each.indices == 1), None)
        if found or (name, 1, 0) not in self._lettered:
            return found
        return self.named(
            (name, (1, 0, 0)), Letter(f"{name}_of" if name in self._scalars else name, name, 1)
        ).name

    def plain(self, name: str) -> str:
        """Our name for a letter that stands by itself."""
        return self.named((name, (0, 0, 0)), Letter(name, f"\\{name}" if name[1:] else name)).name


def _has_a_round_above(atom: Atom) -> bool:
    """Whether it is like W^t or p_i^{t+1}, which are seldom powers."""
    is_a_family = stem(atom.text) in WEIGHTS or (atom.sub and stem(atom.text) not in PARAMETERS)
    return atom.is_name and bool(is_a_family) and has(atom.sup[:1], "t", "T")


def _script_key(atom: Atom) -> tuple[str, bool]:
    return atom.text, bool(atom.sub)


def _is_marked_arm(script: Row) -> bool:
    """Whether a superscript, such as k^* or a_t, can hardly be a power."""
    return len(script) == 1 and stem(script[0].text) in ARMS and bool(script[0].text[1:] or script[0].sub)


def _is_argument(bracket: Atom) -> bool:
    """Whether the bracket holds one thing, and so would be idle around a factor."""
    inside = bracket.inside
    return len(inside) == 1 and not inside[0].args and not (bracket.sup and (inside[0].sub or inside[0].sup))


def _is_label(script: Row) -> bool:
    if len(script) == 1:
        return script[0].text in ("*", r"\max", r"\min", r"\exp") or script[0].tex.startswith(r"\mathrm")
    return len(script) > 2 and all(each.is_name and each.is_bare and each.text.islower() for each in script)


def _is_index(row: Row) -> bool:
    """Whether it has the form of t, a_t, t - 1 or a list of those."""
    return all(
        len(part) > 0
        and (len(part) == 1 or stem(part[0].text) in ARMS | ROUNDS | SIZES)
        and (len(part) == 1 or (part[1].text in "+-" and all(x.text.isdigit() for x in part[2:])))
        for part in split(row, ",")
    )
