"""Arrays that are wrong inside a sound archive. With NUMBA_BOUNDSCHECK=1, no stray read passes."""

import io
from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_qie.errors import QieError

TEXT = "云杉科技的同事油刃有余，终于化險為夷。Wi-Fi 3.5% 𠀋🙂山高坡陡"
GOLD = Path(__file__).parents[1] / "assets" / "labels" / "written" / "more" / "datelines.txt"
FILES = {
    "tokenizer": ("model.npz", "words.npz"),
    "qie_tagger": ("model.npz",),
    "qie_ner": ("model.npz",),
    "qie_detector": ("lexicon.npz", "evidence.npz", "model.npz"),
}


def arrays_of(data):
    with np.load(io.BytesIO(data)) as archive:
        return dict(archive)


def archive_of(arrays):
    np.savez(stream := io.BytesIO(), **arrays)
    return stream.getvalue()


def alterations(array, random):
    yield from (array[:0], array[:1], array[:-1], array[::-1], np.concatenate([array, array]))
    yield from (array[..., :-1], array.astype(np.float64), array[None], np.zeros_like(array))
    for share in (0.002, 0.3):
        noise = np.frombuffer(random.bytes(array.nbytes), array.dtype).reshape(array.shape)
        yield np.where(random.random(array.shape) < share, noise, array)


def use(nlp):
    for mode in ("lattice", "greedy", "trained"):
        nlp.tokenizer.mode = mode
        assert nlp(TEXT).text == TEXT
    nlp.tokenizer.explain(TEXT)
    nlp.tokenizer.cut(TEXT, search=True)
    detector = nlp.get_pipe("qie_detector")
    doc = nlp(TEXT)
    assert all(0 <= span._.confidence <= 1 for span in doc.spans["qie"])
    detector.lookup("化险为夷")
    detector.candidates(nlp.make_doc(TEXT))


@pytest.mark.parametrize(("part", "name"), [(p, n) for p, names in FILES.items() for n in names])
def test_an_altered_array_is_refused_or_harmless(tmp_path, part, name):
    nlp = spacy.load(Path(__file__).parent / "stored" / "1" / "pipeline")
    for factory in ("qie_ner", "qie_tagger"):
        nlp.add_pipe(factory, first=True).initialize(gold=str(GOLD), epochs=1)
    nlp.tokenizer.initialize(gold=str(GOLD), epochs=1)
    nlp.tokenizer.add_words(["同事"], tag="PERSON")
    component = nlp.tokenizer if part == "tokenizer" else nlp.get_pipe(part)
    component.to_disk(tmp_path)
    arrays, random, refused = arrays_of((tmp_path / name).read_bytes()), np.random.default_rng(0), 0
    for key, array in arrays.items():
        for altered in alterations(array, random):
            (tmp_path / name).write_bytes(archive_of({**arrays, key: altered}))
            try:
                component.from_disk(tmp_path)
                use(nlp)
            except QieError:
                refused += 1
    assert refused >= 2 * len(arrays)
