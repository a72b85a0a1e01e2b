"""The forms that arguments may take: bots and techniques, lists, choices and counts."""

import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Entrant:
    """A name, and what to play each game with."""

    name: str
    source: Any
    method: str
    is_instance: bool
    takes_seed: bool

    def make(self, seed: int) -> Any:
        """The object that plays one game."""
        if self.is_instance:
            return self.source
        made = self.source(seed=seed) if self.takes_seed else self.source()
        if not callable(getattr(made, self.method, None)):
            raise TypeError(f"{self.name} gave {made!r}, which has no method `{self.method}`")
        return made


def entrant(source: object, method: str) -> Entrant:
    """Takes an object with `method`, or a class or function that makes one for each game."""
    has_method = callable(getattr(source, method, None))
    is_instance = has_method and not inspect.isclass(source)
    if not has_method and (inspect.isclass(source) or not callable(source)):
        raise TypeError(f"{source!r} is no name, and has no method `{method}`")
    name = getattr(source, "name", None)
    if not isinstance(name, str):
        named = getattr(source, "func", source)  # what a `functools.partial` calls
        name = str(getattr(named, "__name__", type(source).__name__))
    takes_seed = not is_instance and callable(source) and _takes_seed(source, name, method)
    return Entrant(name, source, method, is_instance, takes_seed)


def _takes_seed(make: Callable[..., object], name: str, method: str) -> bool:
    signature = inspect.signature(make)
    arguments = {"seed": 0} if "seed" in signature.parameters else {}
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise TypeError(
            f"{name} is called to make an object with a method `{method}`, "
            f"and may need no argument but `seed`: {error}"
        ) from None
    return bool(arguments)


def several(given: object) -> list[Any]:
    """One thing or many, as a list. A text or a path is one thing."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | os.PathLike):
        return list(given)
    return [given]


def one_of(what: str, value: T, *choices: T) -> T:
    """The value, if it is among the choices."""
    if value not in choices:
        raise ValueError(f"{what} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def at_least_one(what: str, value: int | None) -> None:
    """Refuses a count below 1."""
    if value is not None and value < 1:
        raise ValueError(f"{what} must be at least 1, not {value}")
