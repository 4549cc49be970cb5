"""The one exception that Unembed raises for bad input, and the checks that many options share."""

from collections.abc import Collection


class UnembedError(ValueError):
    """A problem that the caller can fix. Its message is one line that names the cause and the remedy."""


def check_range(name: str, value: float | None, low: float, high: float) -> None:
    """Refuse an option outside its limits. NaN is outside all of them; None means the option is unset."""
    if value is not None and not low <= value <= high:
        raise UnembedError(f"{name} is {value}. Use a value from {low:,} to {high:,}.")


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    """Refuse a name that is not one of the choices."""
    if value not in choices:
        raise UnembedError(f"There is no {name} {value!r}. Choose from: {', '.join(choices)}.")
