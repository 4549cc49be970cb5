"""Tell English from other languages."""

from collections.abc import Sequence

import wordfreq

COMMONEST = 300
ENGLISH_SHARE = 0.3  # of running words among the commonest English ones: English has about 0.55, Dutch 0.15


def is_english(texts: Sequence[str]) -> bool:
    words = wordfreq.tokenize(" ".join(texts[:: len(texts) // 1000 + 1]), "en")
    return sum(map(set(wordfreq.top_n_list("en", COMMONEST)).__contains__, words)) > ENGLISH_SHARE * len(words)
