"""The model folder: `config.json`, and the files that it lists.

Each file is named after the hash of its content, so a new model's files never touch the old one's. Replacing
`config.json`, which is atomic, is the single moment at which the folder turns from one model to the other.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from safetensors import SafetensorError

from unembed.errors import UnembedError
from unembed.runtime import card

FORMAT = "unembed"
VERSION = 2
CONFIG = "config.json"
RECORD = "record.json"
CHECKPOINT = "checkpoint.unembed.safetensors"
PARTIAL = ".unembed-partial"
HASHED_NAME = re.compile(r"[a-z_]+-[0-9a-f]{16}\.(safetensors|json|txt|zip)")
TRAINERS = {"sentences": "train", "words": "train-words"}  # each kind of model, and the command that makes it

Model = TypeVar("Model")


@dataclass(frozen=True)
class Saved:
    """What a model folder holds."""

    kind: str
    settings: dict[str, Any]
    files: Mapping[str, bytes]  # by plain name, such as "weights.safetensors"
    record: dict[str, Any] = field(default_factory=dict)  # how it was trained, and how well
    version: int = VERSION


def _hashed_name(name: str, content: bytes) -> str:
    stem, suffix = name.split(".")
    return f"{stem}-{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"


def _read_inside(folder: Path, name: str) -> bytes:
    """Read a plain file of the folder itself: no link, device or path that leads elsewhere."""
    path = folder / name
    if not (name == CONFIG or HASHED_NAME.fullmatch(name)) or path.is_symlink() or not path.is_file():
        raise ValueError(f"{name} is not in it")
    return path.read_bytes()


def _read_config(folder: Path) -> dict[str, Any] | None:
    try:
        config = json.loads(_read_inside(folder, CONFIG))
    except (OSError, ValueError, RecursionError):
        return None
    return config if isinstance(config, dict) and config.get("format") == FORMAT else None


def _is_working_file(path: Path) -> bool:
    return path.name == CHECKPOINT or path.suffix == PARTIAL or bool(HASHED_NAME.fullmatch(path.name))


def holds_model(folder: Path) -> bool:
    return _read_config(folder) is not None


def check_target(folder: Path) -> None:
    """Refuse a place that is not new, empty, a model or an unfinished run, or that cannot be written to."""
    if folder.exists() and not (
        folder.is_dir() and (holds_model(folder) or all(map(_is_working_file, folder.iterdir())))
    ):
        raise UnembedError(f"{folder} exists and is not an Unembed model. Choose a new or empty folder.")
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise UnembedError(f"Cannot write in {nearest}. Choose another folder for the model.")


def write_atomically(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Leave at `path` either what was there or all of `content`, whenever the process dies."""
    partial = path.with_name(path.name + PARTIAL)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise UnembedError(f"Cannot write {path}: {error.strerror}. Mend that, or write elsewhere.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def write_model(folder: Path, saved: Saved) -> None:
    """Save a model, in place of any earlier one. Files that the user put beside it, or edited, stay."""
    check_target(folder)
    files, notes = (
        {**saved.files, RECORD: json.dumps(saved.record).encode()},
        card.notes(saved.kind, saved.settings, saved.record),
    )
    names = {name: _hashed_name(name, content) for name, content in files.items()}
    for name, content in files.items():
        write_atomically(folder / names[name], content)
    config = {
        "format": FORMAT,
        "version": VERSION,
        "kind": saved.kind,
        "settings": saved.settings,
        "files": names,
    }
    write_atomically(folder / CONFIG, json.dumps(config, indent=2).encode() + b"\n")
    for path in folder.iterdir():
        if _is_working_file(path) and path.name not in (CHECKPOINT, *names.values()):
            path.unlink()
    for name in (card.CARD, card.CURVES):
        path = folder / name
        if path.is_file() and card.is_untouched(path.read_bytes()):
            path.unlink()
        if name in notes and not path.exists():
            write_atomically(path, notes[name])


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Report whatever goes wrong in rebuilding a model as damage to its folder."""
    try:
        yield
    except UnembedError:
        raise
    except (
        OSError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        RuntimeError,
        SafetensorError,
    ) as error:
        cause = " ".join(str(error).split())[:200]
        raise UnembedError(f"The model in {folder} is damaged ({cause}). Restore it or train it again.") from error


def _require_config(folder: Path) -> dict[str, Any]:
    if config := _read_config(folder):
        return config
    if (folder / CHECKPOINT).exists():
        raise UnembedError(f"Training in {folder} did not finish. Run the same command with --resume.")
    problem = f"has no valid {CONFIG}" if folder.is_dir() else "is not a folder"
    raise UnembedError(f"{folder} {problem}. Give a folder written by `train` or `train-words`.")


def read_kind(folder: Path) -> str | None:
    return _require_config(folder).get("kind")


def read_model(folder: Path, kind: str, restore: Callable[[Saved], Model]) -> Model:
    """Rebuild a model of the given kind from its files, each checked against the hash in its name."""
    config = _require_config(folder)
    with reading(folder):
        if config["version"] > VERSION:
            raise UnembedError(
                f"{folder} has format version {config['version']}, and this release reads up to {VERSION}. "
                "Upgrade Unembed."
            )
        if config["kind"] != kind:
            raise UnembedError(f"{folder} is not a model of {kind}. Give a folder written by `{TRAINERS[kind]}`.")
        files = {}
        for name, stored in config["files"].items():
            files[name] = _read_inside(folder, stored)
            if _hashed_name(name, files[name]) != stored:
                raise ValueError(f"{stored} was cut short or edited")
        record = json.loads(files.pop(RECORD, b"{}"))  # Version 1 has none.
        return restore(Saved(kind, config["settings"], files, record, config["version"]))
