from pathlib import Path

import pytest
import spacy
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample():
    return Path(__file__).parents[1] / "assets" / "sample"


@pytest.fixture(scope="session")
def nlp():
    """The committed pipeline, shared: a test that changes it takes `fresh_nlp`."""
    return spacy.load("zh_qie")


@pytest.fixture
def fresh_nlp():
    return spacy.load("zh_qie")
