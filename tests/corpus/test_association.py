"""PMI, against its definition on counts of plain strings."""

import math
import random

import pytest

from spacy_qie import from_codes
from spacy_qie.corpus.indexing import build_index


@pytest.mark.parametrize("length", [2, 3, 5])
def test_the_weakest_pmi_is_the_lowest_over_the_splits(tmp_path, length):
    text = "".join(random.Random(length).choices("天地玄", [4, 2, 1], k=2000))
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    level = build_index(tmp_path / "a.txt", tmp_path / "index").ngrams[length]

    def share(part):
        return sum(text.startswith(part, at) for at in range(len(text))) / len(text)

    for splits in range(1, length), [1]:
        expected = [
            min(math.log(share(gram) / share(gram[:k]) / share(gram[k:])) for k in splits)
            for gram in map(from_codes, level.codes[:20])
        ]
        assert level.weakest_pmi(len(text), splits)[:20] == pytest.approx(expected)
