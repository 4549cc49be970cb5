import re
from pathlib import Path

import unembed

LAYERS = [
    {"cli"},
    {"web"},
    {"words", "sentences"},
    {"metrics"},
    {"search"},
    {"encoders", "generators", "decoders"},
    {"layers"},
    {"runtime"},
    {"text"},
]


def test_imports_point_down():
    depth = {package: place for place, packages in enumerate(LAYERS) for package in packages}
    upward = [
        (path.name, imported)
        for package in depth
        for path in (Path(unembed.__file__).parent / package).rglob("*.py")
        for imported in re.findall(r"(?:from|import) unembed\.(\w+)", path.read_text("utf-8"))
        if imported != package and depth.get(imported, len(LAYERS)) <= depth[package]
    ]
    assert upward == []
