from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_qie.corpus.indexing import build_index
from spacy_qie.errors import InputError, MissingError
from spacy_qie.evaluation import word_scores
from spacy_qie.files.tagged import Tagged
from spacy_qie.pipeline.gold import read_any_gold
from spacy_qie.tokenizer.tokenizer import Tokenizer
from spacy_qie.training.teachers.labelling import TeacherEnsemble, TeacherRecipe

CONFIG = Path(__file__).parents[2] / "configs" / "tokenizer.cfg"


def assemble(**paths):
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    nlp = spacy.util.load_model_from_config(
        spacy.util.load_config(CONFIG, overrides), auto_fill=True
    )
    nlp.initialize()
    return nlp


def f1(cut, gold):
    return word_scores((each.words for each in gold), (cut(each.text) for each in gold)).f1


@pytest.fixture(scope="module")
def index(sample, tmp_path_factory):
    return build_index([sample / "corpus"], tmp_path_factory.mktemp("index")).folder


def test_the_scorer_counts_exact_spans():
    scores = word_scores([["我们", "的", "家"]], [["我", "们", "的", "家"]], known={"的"})
    assert scores == (2 / 4, 2 / 3, pytest.approx(4 / 7), 1 / 2)


def test_gold_improves_on_the_corpus_alone_and_training_repeats(index, sample):
    paths = {"index": index, "gold": sample / "gold" / "train.txt"}
    tokenizer, dev = assemble(**paths).tokenizer, read_any_gold(str(sample / "gold" / "dev.txt"))
    assert (
        f1(tokenizer.cut, dev) > f1(Tokenizer("lattice", tokenizer.model).cut, dev) > f1(list, dev)
    )
    assert assemble(**paths).tokenizer.to_bytes() == tokenizer.to_bytes()


def test_a_corpus_alone_serves_the_lattice_and_says_so(index):
    tokenizer = assemble(index=index).tokenizer
    assert "我们" in Tokenizer("lattice", tokenizer.model).cut("我们走吧")
    with pytest.raises(InputError, match="lattice"):
        tokenizer("我们走吧")


def test_the_shipped_tokenizer_learns_another_standard(nlp, tmp_path):
    verbs = ["走", "来", "说", "看", "想", "喜欢", "知道", "学习", "出发", "休息", "同意", "回家"]
    lines = [f"{one} 们 {verb} 了 。\n" for one in "我你他" for verb in verbs]
    (tmp_path / "gold.txt").write_text("".join(lines * 3), encoding="utf-8")
    adapted = assemble(base="zh_qie", gold=tmp_path / "gold.txt")
    assert nlp.tokenizer.cut("我们研究巴基斯坦经济") == ["我们", "研究", "巴基斯坦", "经济"]
    assert adapted.tokenizer.cut("我们研究巴基斯坦经济") == ["我", "们", "研究", "巴基斯坦", "经济"]


def test_three_formats_of_gold_read_alike(nlp, tmp_path):
    words = ["我們", "學習", "。"]
    (tmp_path / "a.txt").write_bytes("\r\n我們\u3000學習  。\r\n".encode("utf-16"))
    rows = [f"{n}\t{word}" + "\t_" * 8 for n, word in enumerate(words, 1)]
    (tmp_path / "a.conllu").write_text("\n".join(["# text", *rows]), encoding="utf-8")
    DocBin(docs=[Doc(nlp.vocab, [*words, "\n"])]).to_disk(tmp_path / "a.spacy")
    assert [read_any_gold(str(path)) for path in tmp_path.iterdir()] == [[Tagged(words)]] * 3


def test_gold_without_boundaries_and_a_missing_base_are_refused(tmp_path):
    (tmp_path / "raw.txt").write_text("我们学习历史。\n", encoding="utf-8")
    with pytest.raises(InputError, match="no word boundaries"):
        assemble(base="zh_qie", gold=tmp_path / "raw.txt")
    with pytest.raises(MissingError, match="no pipeline"):
        assemble(base=tmp_path / "absent")


def test_tagged_gold_is_refused_with_its_line(tmp_path):
    (tmp_path / "a.txt").write_text("A/B 测试 。\n迈向/v  新/a  世纪/n\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"a\.txt.*2.*tags"):
        read_any_gold(str(tmp_path / "a.txt"))


def test_the_teachers_cache_follows_the_content_of_the_corpus(tmp_path):
    def cache(text):
        (tmp_path / "a.txt").write_text(text, encoding="utf-8")
        recipe = TeacherRecipe("bert", 1, 1)
        return TeacherEnsemble({}, recipe, [str(tmp_path / "a.txt")], [], [], tmp_path).key

    assert cache("甲乙") == cache("甲乙") != cache("丙丁")
