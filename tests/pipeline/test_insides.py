"""Each trick of `pipeline.insides` gives what spaCy's public way gives."""

import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.attrs import IS_STOP
from spacy.symbols import IDS
from spacy.tokens import Doc, DocBin

from spacy_qie.pipeline import insides
from spacy_qie.pipeline.language import Chinese

TEXTS = ["他总能化险为夷。好久不见！", "", "X 和 ORG，油刃有余"]


@given(st.lists(st.text(max_size=40) | st.sampled_from(sorted(IDS)), max_size=4))
def test_docs_from_hashes_equal_docs_from_strings(nlp, texts):
    for _ in range(2):  # the second time, the words are known
        for doc, text in zip(nlp.tokenizer.pipe(texts), texts, strict=True):
            plain = Doc(nlp.vocab, [t.text for t in doc], [bool(t.whitespace_) for t in doc])
            assert (doc.text, doc.to_bytes()) == (text, plain.to_bytes())


def test_the_hashes_are_spacys_so_that_no_doc_is_made_twice(fresh_nlp, monkeypatch):
    made = []
    monkeypatch.setattr(insides, "Doc", lambda *parts: made.append(parts) or Doc(*parts))
    for _ in range(2):
        list(fresh_nlp.pipe([*TEXTS, "https://example.org/a/long/path"]))
    assert len(made) == 2 * (len(TEXTS) + 1)


def test_a_context_moves_to_another_doc():
    @spacy.Language.component("copy_with_context")
    def copy(doc):
        insides.copy_context(doc, new := Doc(doc.vocab, ["好"]))
        return new

    blank = spacy.blank("zh")
    blank.add_pipe("copy_with_context")
    assert [context for _, context in blank.pipe([("好", 7)], as_tuples=True)] == [7]


def test_a_changed_getter_applies_to_new_words():
    vocab = spacy.blank("zh").vocab
    insides.lexeme_getters(vocab)[IS_STOP] = "云杉".__eq__
    assert vocab["云杉"].is_stop


def test_one_analysis_gives_the_docs_of_the_components_in_turn(nlp):
    assert type(nlp) is Chinese
    for ours, theirs in zip(nlp.pipe(TEXTS), spacy.Language.pipe(nlp, TEXTS), strict=True):
        assert (ours.to_json(), ours.user_data) == (theirs.to_json(), theirs.user_data)


def test_a_plain_docbin_has_spacys_bytes(nlp):
    settings = {
        "attrs": ["ORTH", "SENT_START", "POS", "ENT_IOB", "ENT_TYPE"],
        "store_user_data": True,
    }
    ours, theirs = (
        kind(docs=nlp.pipe(TEXTS), **settings) for kind in (insides.PlainDocBin, DocBin)
    )
    for name in ("span_groups", "user_data", "flags", "cats"):
        assert getattr(ours, name) == getattr(theirs, name)
    found = DocBin().from_bytes(ours.to_bytes()).get_docs(spacy.blank("zh").vocab)
    assert [doc.to_json() for doc in found] == [doc.to_json() for doc in nlp.pipe(TEXTS)]
