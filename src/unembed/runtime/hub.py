"""Models that come from elsewhere: by name from the Hugging Face Hub, or from a folder."""

import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from unembed.errors import UnembedError
from unembed.runtime.folder import CONFIG, HASHED_NAME, holds_model

_HUB_NAME = re.compile(r"[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*", re.ASCII)
DATA_SUFFIXES = (".json", ".txt", ".model", ".safetensors")  # No code and no pickle is ever fetched or unpacked.


def is_hub_name(name: str | Path) -> bool:
    """Whether this reads as owner/model. A `Path` never does."""
    return isinstance(name, str) and bool(_HUB_NAME.fullmatch(name))


def download(name: str, suffixes: Sequence[str] = DATA_SUFFIXES) -> Path:
    """Return a model's folder in the Hub's cache, which also serves when there is no connection."""
    from huggingface_hub import snapshot_download
    from tqdm import tqdm

    class Quiet(tqdm):
        """Shows only a download that takes a while, so that using the cache prints nothing."""

        def __init__(self, *args: object, **options: object) -> None:
            options.pop("name", None)
            super().__init__(*args, **{**options, "delay": 2, "disable": None})

    patterns = [f"*{suffix}" for suffix in suffixes]
    try:
        return Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns=["onnx/*"], tqdm_class=Quiet))
    except Exception as error:  # The client passes on whatever its HTTP library raises.
        raise UnembedError(
            f"{name} is not a folder, and cannot be fetched from the Hugging Face Hub ({_first_line(error)}). "
            "Check the name and the connection."
        ) from error


@contextmanager
def located(model: str | Path) -> Iterator[Path]:
    """Yield the folder of one of our own models. A name goes to the Hub only if nothing here begins like it."""
    path = Path(model).expanduser()
    if not is_hub_name(model) or path.parent.exists():
        yield path
        return
    with tempfile.TemporaryDirectory() as scratch:  # The cache is made of links, which a model folder may not hold.
        folder = Path(scratch, path)
        folder.mkdir(parents=True)
        if (config := download(str(model), [CONFIG]) / CONFIG).is_file():
            shutil.copyfile(config, folder / CONFIG)
        if not holds_model(folder):
            raise UnembedError(f"{model} is not an Unembed model. To read its vectors, train with --encoder {model}.")
        for file in download(str(model), [*DATA_SUFFIXES, ".zip"]).iterdir():
            if file.name == CONFIG or HASHED_NAME.fullmatch(file.name):
                shutil.copyfile(file, folder / file.name)
        yield folder


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")[:200]


@dataclass(frozen=True)
class Base:
    """A pretrained model that one of ours is built on.

    One from the Hub is kept by name. One from a folder is kept whole, as a zip archive, so that our own
    folder never points outside itself.
    """

    name: str
    archive: bytes | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.archive is None and not is_hub_name(self.name):
            raise UnembedError(f"{self.name} is neither a folder nor a Hugging Face name of the form owner/model.")

    @classmethod
    def named(cls, name: str | Path, owner: str = "") -> "Base":
        """`owner` completes a Hub name that has none."""
        folder = Path(name).expanduser()
        if not folder.is_dir():
            return cls(f"{owner}/{name}" if owner and "/" not in str(name) else str(name))
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for path in sorted([*folder.glob("*"), *folder.glob("[0-9]*_*/*")]):  # and sentence-transformers' modules
                if path.suffix in DATA_SUFFIXES and path.is_file():
                    archive.writestr(zipfile.ZipInfo(path.relative_to(folder).as_posix()), path.read_bytes())
        return cls(folder.resolve().name, content.getvalue())

    @contextmanager
    def opened(self) -> Iterator[Path]:
        """Yield a folder of its files. Whatever goes wrong in loading them is reported under its name."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            try:
                yield download(self.name) if self.archive is None else _unpacked(self.archive, Path(scratch))
            except UnembedError:
                raise
            except Exception as error:  # Loaders raise many kinds.
                raise UnembedError(
                    f"Cannot load {self.name} ({_first_line(error)}). "
                    "Give a model with safetensors weights that needs no code of its own."
                ) from error


def _unpacked(content: bytes, folder: Path) -> Path:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith(DATA_SUFFIXES)]
        if sum(member.file_size for member in members) > len(content):
            raise ValueError("its archive unpacks to more than its own size")
        archive.extractall(folder, members)
    return folder
