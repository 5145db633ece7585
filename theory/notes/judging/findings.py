"""The verdict on one case, with what it rests on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..results import StepVerdict


@dataclass(frozen=True)
class Finding:
    verdict: StepVerdict
    reading: str | None = None
    reason: str = ""
    witness: Mapping[str, str] | None = None
    repair: str | None = None
    minor: bool = False
    assumed: tuple[str, ...] = ()
    using: tuple[int, ...] = ()  # positions among the case's facts
    is_sure: bool = False  # proved on every outcome, and not only on a good event
    is_local: bool = False  # proved from what may hold only in its own passage

    def among(self, kept: Sequence[int]) -> "Finding":
        """The finding on a case `with_only` these facts, as one on the whole case."""
        return replace(self, using=tuple(kept[k] for k in self.using))
