"""Start an English corpus's autoencoder from the bundled one, which was trained on general English."""

from collections.abc import Sequence
from pathlib import Path

import torch
import wordfreq

from unembed.decoders.gru import GRUDecoder
from unembed.encoders.gru import AutoEncoder
from unembed.runtime.folder import read_model
from unembed.sentences.storage import Parts
from unembed.text.tokenisers import Tokeniser

BUNDLED = Path(__file__).with_name("english")
COMMONEST = 300
ENGLISH_SHARE = 0.3  # of running words among the commonest English ones: English has about 0.55, Dutch 0.15
SPACE = "Ġ"  # as a byte-level vocabulary writes it


def is_english(texts: Sequence[str]) -> bool:
    words = wordfreq.tokenize(" ".join(texts[:: len(texts) // 1000 + 1]), "en")
    return sum(map(set(wordfreq.top_n_list("en", COMMONEST)).__contains__, words)) > ENGLISH_SHARE * len(words)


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
    matches = counterparts(tokeniser, bundled.decoder.tokeniser)
    for network, source in ((encoder, bundled.encoder.network), (decoder, bundled.decoder.network)):
        weights = source.state_dict()
        for name in weights.keys() & {"embedding.table", "output_bias"}:
            weights[name] = torch.stack([weights[name][pieces].mean(0) for pieces in matches])
        network.load_state_dict(weights, strict=False)  # The bundled decoder has no labels.
