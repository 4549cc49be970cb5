import numpy as np
import torch

import unembed
from unembed.runtime.device import seeded
from unembed.sentences.calibration import calibrate
from unembed.sentences.labels import Labels


def test_samples_take_on_the_corpus_counts(sentence_folder, sentences):
    parts = unembed.load(sentence_folder).parts
    skewed = sentences[:60] + [text for text in sentences if "dog" in text][:40]
    corpus = skewed, np.zeros(100, int)

    def dogs(parts):
        return np.mean(["dog" in text for text in unembed.SentenceModel(parts).sample(100, seed=0)])

    wanted = np.mean(["dog" in text for text in skewed])
    assert dogs(parts) < wanted - 0.2
    assert abs(dogs(calibrate(parts, *corpus, seeded(0), deadline=np.inf)) - wanted) < 0.15
    assert calibrate(parts, *corpus, seeded(0), deadline=0) is parts


def test_a_label_outside_the_sample_of_vectors_is_still_known():
    seen = np.array([[900, 900, 0], [1, 0, 1]])
    labels = Labels.fit({"common": 900, "rare": 1}, seen, torch.ones(50, 4), np.zeros(50, int))
    assert labels.belong([[2], [2]], np.array([1, 0])).tolist() == [True, False]
