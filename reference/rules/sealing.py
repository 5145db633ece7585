"""Engines and proofs take shortcuts through the ready-made rules, which a changed method would not reach."""

import inspect
from typing import Any, TypeVar

from ...runtime.errors import BadInput

Kind = TypeVar("Kind", bound=type)


def sealed(kind: Kind) -> Kind:
    """The class, whose subclasses may change the defaults of its fields, but none of its methods."""

    def refuse_overrides(subclass: type, **_: Any) -> None:
        for name, member in inspect.getmembers_static(kind):
            is_behaviour = inspect.isfunction(member) or isinstance(member, property)
            is_own = not name.startswith("__") and name not in vars(kind)["__dataclass_fields__"]
            if is_behaviour and is_own and inspect.getattr_static(subclass, name) is not member:
                raise BadInput(
                    f"{subclass.__name__} changes `{name}` of {kind.__name__}, which the engines would "
                    "not follow; write a subclass of Policy instead."
                )

    type.__setattr__(kind, "__init_subclass__", classmethod(refuse_overrides))
    return kind
