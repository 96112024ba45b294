"""Other tools, whose labels BERT is first tuned on and which then vote beside it."""

import json
import os
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from ...errors import MissingError
from ...files.tagged import Name, Tagged
from ...text.labels import CLASS_NAMES, ENTITY_NAMES
from ...text.scripts import convert

Voter = Callable[[Sequence[str]], list[Tagged]]


def simplified(text: str) -> str:
    """The script that the voters know, with every offset kept."""
    # Taiwan's rules would also change Simplified text: 么 to 幺.
    return text if convert("t2s", text) == text else convert("tw2s", text)


def segmenter(cut: Callable[[str], list[str]]) -> Voter:
    return lambda texts: [Tagged(cut(text)) for text in texts]


def lac(python: str) -> Voter:
    """`python` is the interpreter of an environment that has LAC."""
    command = [python, "-I", str(Path(__file__).with_name("lac_script.py"))]

    def vote(texts: Sequence[str]) -> list[Tagged]:
        try:
            output = subprocess.run(
                command,
                input=json.dumps(texts).encode(),
                capture_output=True,
                check=True,
                env=os.environ | {"OMP_NUM_THREADS": "1"},
            ).stdout
        except (OSError, subprocess.CalledProcessError):
            raise MissingError(f"{python} cannot run LAC: see docs/training.md.") from None
        return [from_jieba_tags(words, tags) for words, tags in json.loads(output)]

    return vote


def from_jieba_tags(words: list[str], tags: list[str]) -> Tagged:
    names = [Name(i, i + 1, ENTITY_NAMES[tag]) for i, tag in enumerate(tags) if tag in ENTITY_NAMES]
    return Tagged(words, [CLASS_NAMES.get(tag, "") for tag in tags], names)
