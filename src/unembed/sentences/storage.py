"""A sentence model's parts, to and from a model folder."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar

import safetensors.numpy
import safetensors.torch
import torch

from unembed.decoders.gru import DecoderShape, GRUDecoder
from unembed.decoders.language_model import AdaptedDecoder, AdapterShape, load_language_model
from unembed.encoders.gru import ENCODERS, EncoderShape
from unembed.encoders.space import Space
from unembed.errors import check_range
from unembed.generators.networks import GANShape, Generator
from unembed.runtime.folder import Saved
from unembed.runtime.hub import Base
from unembed.runtime.weights import pack, pack_network, unpack_network
from unembed.sentences.decoding import TextDecoder
from unembed.sentences.encoding import OutsideEncoder, SentenceEncoder, TextEncoder
from unembed.sentences.labels import Labels, first_leanings
from unembed.text.copies import Memory
from unembed.text.tokenisers import Tokeniser

OUTSIDE, ADAPTED = "outside", "adapted"  # the kinds of encoder and decoder that are not ours

Files = Mapping[str, bytes]
Settings = dict[str, Any]


@dataclass(frozen=True)
class Parts:
    KIND: ClassVar[str] = "sentences"

    encoder: SentenceEncoder
    decoder: TextDecoder
    generator: Generator
    labels: Labels
    memory: Memory
    temperature: float
    noise: float
    record: dict[str, Any] = field(default_factory=dict)  # how it was trained, and how well

    def store(self) -> Saved:
        (encoder, encoder_files), (decoder, decoder_files) = _store_encoder(self.encoder), _store_decoder(self.decoder)
        settings = {
            "encoder": encoder,
            "decoder": decoder,
            "generator": asdict(self.generator.shape),
            "labels": list(self.labels.counts.items()),
            "max_tokens": self.decoder.max_tokens,
            "temperature": self.temperature,
            "noise": self.noise,
        }
        files = {
            **encoder_files,
            **decoder_files,
            "generator.safetensors": pack_network(self.generator),
            "labels.safetensors": pack({k: v for k, v in vars(self.labels).items() if torch.is_tensor(v)}),
            "hashes.safetensors": safetensors.numpy.save(vars(self.memory)),
        }
        return Saved(self.KIND, settings, files, self.record)

    @classmethod
    def restore(cls, saved: Saved, device: torch.device) -> "Parts":
        settings, files = saved.settings, _from_version_1(saved.files) if saved.version == 1 else saved.files
        encoder = _restore_encoder(settings["encoder"], files, device)
        generator = unpack_network(
            lambda: Generator(GANShape(**settings["generator"]), encoder.width), files["generator.safetensors"], device
        )
        return cls(
            encoder,
            _restore_decoder(settings["decoder"], files, encoder.width, int(settings["max_tokens"]), device),
            generator,
            Labels(dict(settings["labels"]), **safetensors.torch.load(files["labels.safetensors"])),
            Memory(**safetensors.numpy.load(files["hashes.safetensors"])),
            float(settings["temperature"]),
            float(settings["noise"]),
            saved.record,
        )


def _from_version_1(files: Files) -> Files:
    """Version 1 stored no leanings. They were those that calibration starts from."""
    labels = safetensors.torch.load(files["labels.safetensors"])
    labels["leanings"] = first_leanings(labels["token_scores"])
    return {**files, "labels.safetensors": pack(labels)}


def _base_files(part: str, base: Base | None) -> Files:
    return {f"{part}_base.zip": base.archive} if base and base.archive else {}


def _store_encoder(encoder: SentenceEncoder) -> tuple[Settings, Files]:
    if isinstance(encoder, OutsideEncoder):
        files = {"encoder.safetensors": pack(vars(encoder.space)), **_base_files("encoder", encoder.base)}
        return {"kind": OUTSIDE, "base": encoder.base and encoder.base.name}, files
    weights, tokens = pack_network(encoder.network), encoder.tokeniser.definition.encode()
    return asdict(encoder.network.shape), {"encoder.safetensors": weights, "encoder_tokens.json": tokens}


def _restore_encoder(settings: Settings, files: Files, device: torch.device) -> SentenceEncoder:
    weights = files["encoder.safetensors"]
    if settings["kind"] == OUTSIDE:
        base = Base(settings["base"], files.get("encoder_base.zip")) if settings["base"] else None
        return OutsideEncoder(Space(**safetensors.torch.load(weights)), base, device)
    tokeniser, shape = Tokeniser(files["encoder_tokens.json"].decode()), EncoderShape(**settings)
    return TextEncoder(tokeniser, unpack_network(lambda: ENCODERS[shape.kind](shape, len(tokeniser)), weights, device))


def _store_decoder(decoder: TextDecoder) -> tuple[Settings, Files]:
    shape, files = asdict(decoder.network.shape), {"decoder.safetensors": pack_network(decoder.network)}
    if decoder.base:
        return {"kind": ADAPTED, "base": decoder.base.name, "shape": shape}, {
            **files,
            **_base_files("decoder", decoder.base),
        }
    return shape, {**files, "decoder_tokens.json": decoder.tokeniser.definition.encode()}


def _restore_decoder(settings: Settings, files: Files, width: int, longest: int, device: torch.device) -> TextDecoder:
    weights = files["decoder.safetensors"]
    if settings.get("kind") != ADAPTED:
        tokens = Tokeniser(files["decoder_tokens.json"].decode())
        gru = unpack_network(lambda: GRUDecoder(DecoderShape(**settings), len(tokens), width), weights, device)
        return TextDecoder(tokens, gru, longest)
    base, shape = Base(settings["base"], files.get("decoder_base.zip")), AdapterShape(**settings["shape"])
    for name, largest in (("prefix", 16), ("rank", 256), ("labels", 1000)):
        check_range(f"The model's {name}", getattr(shape, name), 0, largest)
    model, borrowed = load_language_model(base, device)
    adapted = AdaptedDecoder(shape, model, len(borrowed), width)
    adapted.load_state_dict(safetensors.torch.load(weights))
    return TextDecoder(borrowed, adapted.requires_grad_(False).eval(), longest, base)
