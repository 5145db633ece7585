"""The lines at the head of a derivation, which describe its setting."""

import re
from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ...runtime.errors import BadInput
from ..kernel.api import Statement, listed, names
from .reading import read_setting
from .script import DECLARATION, at_line, definition
from .setting import ANY_POLICY, Setting

if TYPE_CHECKING:
    from ...reference import Described


@dataclass
class Declarations:
    assume: list[Statement] = field(default_factory=list[Statement])
    integer: list[str] = field(default_factory=list[str])
    random: list[str] = field(default_factory=list[str])
    independent: list[str] = field(default_factory=list[str])
    bandit: "Described | None" = None
    subgaussian: dict[str, str] = field(default_factory=dict[str, str])
    let: dict[str, str] = field(default_factory=dict[str, str])

    @staticmethod
    def of(
        assume: Iterable[Statement] = (),
        integer: Iterable[str] = (),
        random: Iterable[str] = (),
        independent: Iterable[str] = (),
        bandit: "Described | bool | None" = None,
        subgaussian: Mapping[str, str] | None = None,
    ) -> "Declarations":
        """From options, where one string stands for a list of one."""
        letters = ([each] if isinstance(each, str) else list(each) for each in (integer, random, independent))
        policy = ANY_POLICY if bandit is True else bandit or None
        noise = {name: str(sigma) for name, sigma in (subgaussian or {}).items()}
        return Declarations(listed(assume), next(letters), next(letters), next(letters), policy, noise)

    @property
    def has_chance(self) -> bool:
        return bool(self.random or self.independent or self.bandit or self.subgaussian)

    def respelled(self, respell: Callable[[str], str]) -> "Declarations":
        """A copy, with each formula that is still text respelled."""
        assume = [respell(each) if isinstance(each, str) else each for each in self.assume]
        noise = {name: respell(sigma) for name, sigma in self.subgaussian.items()}
        return replace(deepcopy(self), assume=assume, subgaussian=noise, bandit=self.bandit)

    def setting(self, variables: Iterable[str] = ()) -> Setting:
        return read_setting(**vars(self), variables=variables)

    def take(self, lines: list[tuple[int, str, str]]) -> list[tuple[int, str, str]]:
        """Add the declarations above the first step, and return the other lines."""
        for position, (number, line, _) in enumerate(lines):
            if not (declared := DECLARATION.fullmatch(line)):
                return lines[position:]
            with at_line(number):
                self._add(declared[1].lower().replace("-", ""), declared[2].rstrip(".,;"))
        return []

    def _add(self, keyword: str, rest: str) -> None:
        match keyword:
            case "assume":
                self.assume.append(rest)
            case "let":
                name, meaning = definition(rest)
                if name in self.let:
                    raise BadInput(f"{name} is defined twice; choose another name.")
                self.let[name] = meaning
            case "bandit":
                self._name_the_policy(rest.strip())
            case "subgaussian":
                self.subgaussian |= read_noise(rest)
            case "format":
                if rest != "1":
                    raise BadInput(f"This release reads format 1, not {rest!r}; upgrade banditproof.")
            case _:
                names(rest)
                getattr(self, keyword.removesuffix("s")).append(rest)

    def _name_the_policy(self, written: str) -> None:
        """A line that allows any policy leaves the choice to another line, or to an option."""
        if re.search(r"\.py(::|$)", written, re.IGNORECASE):
            raise BadInput(f"A derivation runs no code; write 'bandit' alone, and pass --bandit {written}.")
        if written.lower() in ("", ANY_POLICY):
            self.bandit = self.bandit or ANY_POLICY
            return
        from ...reference import find_policy, policy_ids

        is_an_id = written.lower() in policy_ids()
        policy = written.lower() if is_an_id else written
        if self.bandit in (None, ANY_POLICY):
            self.bandit = policy
        elif is_an_id and str(self.bandit) == policy and self.bandit not in (policy, find_policy(policy)):
            raise BadInput(f"This line means the built-in {policy}; give your own policy another id.")
        elif str(self.bandit) not in (policy, written):
            raise BadInput(f"There is one bandit, and its policy is already {str(self.bandit)!r}.")


def read_noise(declared: str) -> Mapping[str, str]:
    """The constant for each letter in 'X, Y with sigma'."""
    letters, *sigma = re.split(r"\s+with\s+", declared.strip(), maxsplit=1)
    if not sigma:
        raise BadInput(f"Say how sub-Gaussian {letters} is, as in 'subgaussian {letters} with sigma'.")
    return dict.fromkeys(sorted(names(letters)), sigma[0])
