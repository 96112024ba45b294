"""`qie evaluate`: the tokenizer against gold words."""

from typing import Annotated

import typer

from ..files.pipelines import DEFAULT_PIPELINE
from .app import app
from .loading import load_tokenizer
from .options import Encoding, Mode, Model, Output, Words


@app.command()
def evaluate(
    gold: Annotated[list[str], typer.Argument(help="Space-separated text, CoNLL-U or .spacy.")],
    output: Output = None,
    model: Model = DEFAULT_PIPELINE,
    mode: Mode = None,
    words: Words = None,
    encoding: Encoding = None,
) -> None:
    """Word precision, recall and F1 against each gold file, as JSONL."""
    from ..files.records import find_files, write_jsonl
    from ..pipeline.gold import read_any_gold
    from ..tokenizer.gold import SUFFIXES, word_scores

    tokenizer, files = load_tokenizer(model, mode=mode, words=words), find_files(gold, SUFFIXES)
    records = []
    for file in files:
        sentences = read_any_gold(file, encoding)
        found = (tokenizer.cut("".join(sentence)) for sentence in sentences)
        precision, recall, f1, _ = word_scores(sentences, found)
        records.append({"gold": file, "token_p": precision, "token_r": recall, "token_f": f1})
    write_jsonl(output, records, inputs=files)
