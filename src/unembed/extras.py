"""Imports of optional dependencies."""

import importlib
from types import ModuleType

from unembed.errors import UnembedError


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise UnembedError(
            f'This needs {module}, which comes with the "{extra}" extra: '
            f'run pip install ".[{extra}]" in your clone of Unembed.'
        ) from error
