"""`qie lexicon edit` never loses an earlier edit unasked."""

import pytest
import spacy

from spacy_qie.cli.lexicon import edit
from spacy_qie.errors import InputError

FIRST, SECOND = "猫咪开会", "躺平摆烂"


@pytest.fixture
def changes(tmp_path, save):
    """The second of two edits, once the first is in `mine`."""
    edit([tmp_path / save("first.txt", FIRST)], tmp_path / "mine")
    return [tmp_path / save("second.txt", SECOND)]


def listed(folder):
    detector = spacy.load(folder).get_pipe("qie_detector")
    return [text for text in (FIRST, SECOND) if detector.lookup(text)]


@pytest.mark.parametrize("model", [None, "mine", "./mine/"])
def test_edits_to_one_folder_add_up(changes, tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    edit(changes, tmp_path / "mine", model=model)
    assert listed(tmp_path / "mine") == [FIRST, SECOND]


def test_another_model_replaces_the_output_only_on_request(changes, tmp_path):
    with pytest.raises(InputError, match=r"holds a pipeline.*`replace=True`"):
        edit(changes, tmp_path / "mine", model="zh_qie")
    assert listed(tmp_path / "mine") == [FIRST]
    edit(changes, tmp_path / "mine", model="zh_qie", replace=True)
    assert listed(tmp_path / "mine") == [SECOND]


def test_a_bad_edit_leaves_the_earlier_one(changes, tmp_path):
    with pytest.raises(InputError):
        edit(changes, tmp_path / "mine", label="VERB")
    assert listed(tmp_path / "mine") == [FIRST]
