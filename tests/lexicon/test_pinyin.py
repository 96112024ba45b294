import pytest

from spacy_qie.lexicon import glosses


@pytest.mark.skipif(not glosses.available(), reason="needs the gloss extra")
@pytest.mark.parametrize(
    ("word", "reading"),
    [("欧洲", "Ōu zhōu"), ("女儿", "nǚ ér"), ("桌子", "zhuō zi"), ("大V", "dà V")],
)
def test_tone_marks(word, reading):
    assert glosses.pinyin(word) == reading
