"""The trained pipeline of spacy-qie, as `spacy.load("zh_qie")` finds it."""

from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_init_py


def load(**overrides: Any) -> Language:
    return load_model_from_init_py(__file__, **overrides)
