"""First weights that know something: the bundled English autoencoder's, or an outside encoder's view of tokens."""

from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor

from unembed.decoders.gru import GRUDecoder
from unembed.encoders.gru import AutoEncoder
from unembed.runtime.folder import read_model
from unembed.sentences.encoding import TextEncoder
from unembed.sentences.storage import Parts
from unembed.text.tokenisers import Tokeniser

BUNDLED = Path(__file__).with_name("english")
SPACE = "Ġ"  # as a byte-level vocabulary writes it


def counterparts(tokeniser: Tokeniser, bundled: Tokeniser) -> list[list[int]]:
    """For each token, return the bundled token that is the same but for case or a space, or else its pieces."""
    known = bundled.backend.get_vocab()
    found = []
    for token, _ in sorted(tokeniser.backend.get_vocab().items(), key=lambda entry: entry[1]):
        bare = token.removeprefix(SPACE)
        forms = (token, SPACE + bare.capitalize(), SPACE + bare.lower(), bare)
        match = next(([known[form]] for form in forms if form in known), None)
        found.append(match or [piece.id for piece in bundled.backend.model.tokenize(token)])
    return found


@torch.no_grad()
def warm_start(encoder: AutoEncoder, decoder: GRUDecoder, tokeniser: Tokeniser) -> None:
    """Copy the bundled weights in. The rows for tokens are matched to the corpus's own vocabulary."""
    bundled = read_model(BUNDLED, Parts.KIND, lambda saved: Parts.restore(saved, torch.device("cpu")))
    assert isinstance(bundled.encoder, TextEncoder)
    matches = counterparts(tokeniser, bundled.decoder.tokeniser)
    for network, source in ((encoder, bundled.encoder.network), (decoder, bundled.decoder.network)):
        weights = source.state_dict()
        for name in weights.keys() & {"embedding.table", "output_bias"}:
            weights[name] = torch.stack([weights[name][pieces].mean(0) for pieces in matches])
        network.load_state_dict(weights, strict=False)  # The bundled decoder has no labels.


@torch.no_grad()
def start_from_meanings(decoder: GRUDecoder, token_vectors: Tensor) -> None:
    """Place each token by the vector that the encoder gives it alone, and favour the tokens that a vector is near.

    A rare token then need not be seen often to be written where it is meant.
    """
    centred = (token_vectors - token_vectors.mean(0)).cpu()
    axes = torch.linalg.svd(centred, full_matrices=False).Vh[: decoder.shape.embedding]
    table = decoder.embedding.table.mul_(0.4)
    table[:, : len(axes)] += 0.9 * F.normalize(centred @ axes.T).to(table)
    if decoder.to_readout:
        decoder.to_readout.weight[: len(axes), : axes.shape[1]] = 0.5 * axes
