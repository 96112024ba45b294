"""`qie evaluate`: words, classes and names against gold."""

from typing import Annotated

import typer

from ..files.pipelines import DEFAULT_PIPELINE, RECOGNISER, TAGGER
from .app import app
from .loading import load_any, load_tokenizer
from .options import Encoding, Mode, Model, Output, Words


@app.command()
def evaluate(
    gold: Annotated[list[str], typer.Argument(help="Lines of words, CoNLL-U, IOB2 or .spacy.")],
    output: Output = None,
    model: Model = DEFAULT_PIPELINE,
    mode: Mode = None,
    words: Words = None,
    encoding: Encoding = None,
) -> None:
    """The scores against each gold file, as JSONL: of words, and of any classes and names."""
    from ..analyzer import Analyzer
    from ..evaluation import as_tagged, class_accuracy, name_f1, raw_text, word_scores
    from ..files.records import find_files, write_jsonl
    from ..files.tagged import SUFFIXES
    from ..formats.spans import part_of
    from ..pipeline.gold import read_any_gold

    analyzer = Analyzer(load_tokenizer(model, mode=mode, words=words))
    files, pipeline, records = find_files(gold, SUFFIXES), load_any(model), []
    analyzer.tagger, analyzer.recogniser = part_of(pipeline, TAGGER), part_of(pipeline, RECOGNISER)
    for file in files:
        wanted = read_any_gold(file, encoding)
        found = list(map(as_tagged, analyzer.analyze_batch(map(raw_text, wanted))))
        cut = (each.words for each in found)
        precision, recall, f1, _ = word_scores((each.words for each in wanted), cut)
        record = {"gold": file, "token_p": precision, "token_r": recall, "token_f": f1}
        others = {
            "pos_acc": class_accuracy(wanted, found),
            "ents_f": name_f1(wanted, found) if analyzer.recogniser else None,
        }
        records.append(
            record | {name: value for name, value in others.items() if value is not None}
        )
    write_jsonl(output, records, inputs=files)
