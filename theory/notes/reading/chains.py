"""Split a display into chains, and each chain into its steps."""

import re
from dataclasses import dataclass, field

from .atoms import PROSE, ROW_END, Atom, Row, has, split
from .spellings import RELATIONS

SEPARATORS = (",", ";", r"\quad", "&&", "=>", PROSE, r"\forall", ":")
OPERATIONS = ("+", "-", r"\cdot", "/", "*")
SIDE_WORDS = re.compile(r"\b(for|if|where|since|when|whenever|with|because|by|as|provided|using|s\.t|that)\b")
EVERY_WORDS = re.compile(r"\b(all|every|each|any)\b")
DOUBT_WORDS = re.compile(r"probability|w\.\s?p|w\.h\.p|\bor\b|\bsome\b")
EQUIVALENCE = re.compile(r"iff|eftrightarrow|[⇔⟺]")


@dataclass
class Chain:
    """`sides[k] signs[k] sides[k + 1]` is a step. The first side may stand in an earlier display."""

    sides: list[Row]
    signs: list[Atom] = field(default_factory=list[Atom])
    conditions: list[Row] = field(default_factory=list[Row])  # stated beside it, as in "for x > 0"
    is_general: bool = False  # it says "for all"
    is_supposed: bool = False  # the left side of an implication
    is_by_chance: bool = False  # it says "with probability"


def chains(display: Row) -> list[Chain]:
    found: list[Chain] = []
    rows = [row for whole in split(display, ROW_END) if (row := _trimmed(whole))]
    for position, row in enumerate(rows):
        leads_on = position + 1 < len(rows) and rows[position + 1][0].text in RELATIONS
        _add_row(found, row, leads_on)
    return [chain for chain in found if chain.signs]


def _trimmed(row: Row) -> Row:
    """Without alignment marks, closing punctuation, and spacing that separates nothing."""
    atoms = [atom for atom in row if atom.text != "&"]
    if has(tuple(atoms[-2:-1]), r"\dots") and _is_a_number_tag(atoms[-1]):
        del atoms[-2:]
    while atoms and atoms[-1].text in (".", ",", ";", r"\quad", "&&"):
        atoms.pop()
    joining = (*RELATIONS, *OPERATIONS, r"\quad")
    return tuple(
        atom
        for k, atom in enumerate(atoms)
        if not (
            atom.text in (r"\quad", "&&")
            and (k == 0 or atoms[k - 1].text in joining or atoms[k + 1].text in joining)
        )
        and not (atom.text == "." and not (k + 1 < len(atoms) and atoms[k + 1].text.isdigit()))
    )


def _is_a_number_tag(atom: Atom) -> bool:
    return atom.text == "(" and not atom.sup and all(x.text.isdigit() or x.text == "*" for x in atom.inside)


def _add_row(found: list[Chain], row: Row, leads_on: bool) -> None:
    aside, first, ahead = False, True, Chain([])  # `ahead` gathers what precedes the row's first chain
    for before, clause in _clauses(row):
        words = " ".join(atom.words for atom in before)
        owner = ahead if first else found[-1]
        owner.is_general |= has(before, r"\forall") or bool(EVERY_WORDS.search(words))
        owner.is_by_chance |= bool(DOUBT_WORDS.search(words))
        owner.is_supposed |= has(before, "=>") and not first
        opens = first and bool(clause) and clause[0].text in RELATIONS
        aside = not opens and (
            aside
            or has(before, r"\forall")
            or (not first and bool(SIDE_WORDS.search(words) or has(before, "&&")))
        )
        if aside and first and has(before, ":", r"\quad", ",") and not has(before, r"\forall"):
            aside = not has(clause, *RELATIONS)
        if not clause or has(clause, ",") or (aside and not has(clause, ":=")):
            owner.conditions += [clause] if clause else []
            continue
        if not has(clause, *RELATIONS) and not (first and (leads_on or _continues(found, clause))):
            owner.conditions.append(clause)
            continue
        continued = bool(found) and (clause[0].text in RELATIONS or (first and _continues(found, clause)))
        if not continued:
            if found and any(EQUIVALENCE.search(x.tex) for x in before) and len(found[-1].signs) == 1:
                found.insert(-1, _converse(found[-1], clause))
            found.append(Chain([()]))
        chain, parts = found[-1], split(clause, *RELATIONS)
        chain.sides[-1] += parts[0]
        chain.sides += parts[1:]
        chain.signs += [atom for atom in clause if atom.text in RELATIONS]
        if first:
            chain.conditions += ahead.conditions
            chain.is_by_chance |= ahead.is_by_chance
            chain.is_general |= ahead.is_general
            chain.is_supposed |= "if" in words.split()
        first = False
    if first and found:
        found[-1].conditions += ahead.conditions


def _converse(left: Chain, right: Row) -> Chain:
    """The step from the right side of an equivalence back to its left."""
    return Chain([*left.sides], [*left.signs], [*left.conditions, right])


def _continues(found: list[Chain], clause: Row) -> bool:
    """Whether a row carries on the term that the row above left open."""
    if not found:
        return False
    last = found[-1].sides[-1]
    if not last or last[-1].text in OPERATIONS or clause[0].text in ("+", r"\cdot"):
        return True
    return clause[0].text == "-" and not has(clause, *RELATIONS)


def _clauses(row: Row) -> list[tuple[Row, Row]]:
    """Each run of separators, with the mathematics that follows it."""
    found: list[tuple[Row, Row]] = [((), ())]
    for atom in row:
        before, clause = found[-1]
        if atom.text not in SEPARATORS:
            found[-1] = before, (*clause, atom)
        elif clause:
            found.append(((atom,), ()))
        else:
            found[-1] = (*before, atom), ()
    return [(before, _unbracketed(clause) if before else clause) for before, clause in _lists_joined(found)]


def _lists_joined(clauses: list[tuple[Row, Row]]) -> list[tuple[Row, Row]]:
    """With "t = 1, …, T" as one clause."""
    found: list[tuple[Row, Row]] = []
    for before, clause in clauses:
        listed = found and has(before, ",") and not has(clause, *RELATIONS, r"\in") and has(found[-1][1], "=")
        if listed and (has((*found[-1][1], *clause), r"\dots") or all(x.text.isdigit() for x in clause)):
            found[-1] = found[-1][0], (*found[-1][1], *before, *clause)
        else:
            found.append((before, clause))
    return found


def _unbracketed(clause: Row) -> Row:
    """A remark in brackets is no mathematics."""
    is_remark = len(clause) == 1 and clause[0].text in ("(", "[") and has(clause[0].inside, PROSE)
    return () if is_remark else clause
