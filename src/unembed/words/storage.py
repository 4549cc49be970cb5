"""A word model's parts, to and from a model folder."""

from dataclasses import asdict
from typing import Any

import safetensors.torch
import torch

from unembed.decoders.gru import DecoderShape, GRUDecoder
from unembed.encoders.table import WordTable
from unembed.runtime.folder import Saved
from unembed.runtime.weights import pack, pack_network, unpack_network
from unembed.text.characters import Alphabet
from unembed.words.vocabulary import Vocabulary

KIND = "words"


def store(vocabulary: Vocabulary, decoder: GRUDecoder, record: dict[str, Any]) -> Saved:
    table = vocabulary.table
    tensors = {
        "codes": table.codes,
        "centre": table.centre,
        "ordinary": torch.from_numpy(vocabulary.ordinary),
    }
    settings = {"letters": vocabulary.alphabet.letters, "language": vocabulary.language}
    files = {
        "decoder.safetensors": pack_network(decoder),
        "vectors.safetensors": pack(tensors),
        "words.txt": "\n".join([*table.words, *vocabulary.others]).encode(),
    }
    return Saved(KIND, {**settings, "decoder": asdict(decoder.shape)}, files, record)


def restore(saved: Saved) -> tuple[Vocabulary, GRUDecoder, dict[str, Any]]:
    tensors = safetensors.torch.load(saved.files["vectors.safetensors"])
    words, count = saved.files["words.txt"].decode().split("\n"), len(tensors["codes"])
    table = WordTable(words[:count], tensors["codes"], tensors["centre"])
    alphabet, shape = Alphabet(saved.settings["letters"]), DecoderShape(**saved.settings["decoder"])
    decoder = unpack_network(
        lambda: GRUDecoder(shape, len(alphabet), table.width),
        saved.files["decoder.safetensors"],
        torch.device("cpu"),
    )
    return (
        Vocabulary(table, tensors["ordinary"].numpy(), alphabet, saved.settings["language"], words[count:]),
        decoder,
        saved.record,
    )
