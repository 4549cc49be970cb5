"""A sentence model's parts, to and from a model folder."""

from dataclasses import asdict, dataclass
from typing import ClassVar

import safetensors.numpy
import safetensors.torch
import torch

from unembed.decoders.gru import DecoderShape, GRUDecoder
from unembed.encoders.gru import ENCODERS, EncoderShape
from unembed.generators.networks import GANShape, Generator
from unembed.runtime.folder import Saved
from unembed.runtime.weights import pack, pack_network, unpack_network
from unembed.sentences.coders import TextDecoder, TextEncoder
from unembed.sentences.labels import Labels
from unembed.text.copies import Memory
from unembed.text.tokenisers import Tokeniser


@dataclass(frozen=True)
class Parts:
    KIND: ClassVar[str] = "sentences"

    encoder: TextEncoder
    decoder: TextDecoder
    generator: Generator
    labels: Labels
    memory: Memory
    temperature: float
    noise: float

    def store(self) -> Saved:
        settings = {
            "encoder": asdict(self.encoder.network.shape),
            "decoder": asdict(self.decoder.network.shape),
            "generator": asdict(self.generator.shape),
            "labels": list(self.labels.counts.items()),
            "max_tokens": self.decoder.max_tokens,
            "temperature": self.temperature,
            "noise": self.noise,
        }
        files = {
            "encoder.safetensors": pack_network(self.encoder.network),
            "decoder.safetensors": pack_network(self.decoder.network),
            "generator.safetensors": pack_network(self.generator),
            "encoder_tokens.json": self.encoder.tokeniser.definition.encode(),
            "decoder_tokens.json": self.decoder.tokeniser.definition.encode(),
            "labels.safetensors": pack({"offsets": self.labels.offsets, "token_scores": self.labels.token_scores}),
            "hashes.safetensors": safetensors.numpy.save(vars(self.memory)),
        }
        return Saved(self.KIND, settings, files)

    @classmethod
    def restore(cls, saved: Saved, device: torch.device) -> "Parts":
        settings, files = saved.settings, saved.files
        reads, writes = (Tokeniser(files[f"{part}_tokens.json"].decode()) for part in ("encoder", "decoder"))
        shape = EncoderShape(**settings["encoder"])
        encoder = unpack_network(lambda: ENCODERS[shape.kind](shape, len(reads)), files["encoder.safetensors"], device)
        decoder = unpack_network(
            lambda: GRUDecoder(DecoderShape(**settings["decoder"]), len(writes), shape.width),
            files["decoder.safetensors"],
            device,
        )
        generator = unpack_network(
            lambda: Generator(GANShape(**settings["generator"]), shape.width),
            files["generator.safetensors"],
            device,
        )
        return cls(
            TextEncoder(reads, encoder),
            TextDecoder(writes, decoder, int(settings["max_tokens"])),
            generator,
            Labels(dict(settings["labels"]), **safetensors.torch.load(files["labels.safetensors"])),
            Memory(**safetensors.numpy.load(files["hashes.safetensors"])),
            float(settings["temperature"]),
            float(settings["noise"]),
        )
