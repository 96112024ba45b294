"""The steps that prepare the tokenizer's word lists and model-labelled text."""

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import MissingError
from .app import train
from .lexicon import Exclude, Folder
from .loading import load_pipeline, load_tokenizer
from .options import Inputs, needs_extra

if TYPE_CHECKING:
    from ..training.tokenizer.labelling import Cut


@train.command()
def words(output: Folder, exclude: Exclude = None) -> None:
    """Write the dictionaries of jieba and CC-CEDICT as word lists for the tokenizer."""
    from ..files.outputs import output_file
    from ..files.word_lists import read_word_list
    from ..lexicon.glosses import read_cedict
    from ..text.folding import Folding
    from ..training.lexicon.dictionaries import read_jieba

    fold = Folding.standard()
    excluded = {fold(row.word) for row in read_word_list(exclude)} if exclude else set()
    lists = {
        "jieba.txt": list(read_jieba()),
        "cedict.txt": [
            (e.simplified, 1, "name" if e.pinyin[0].isupper() else "word") for e in read_cedict()
        ],
    }
    for name, rows in lists.items():
        with output_file(output / name) as stream:
            kept = (row for row in rows if fold(row[0]) not in excluded)
            stream.writelines(f"{word}\t{count}\t{tag}\n" for word, count, tag in kept)


@train.command()
def labels(
    corpus: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The text file to write.")],
    cache: Annotated[Path, typer.Option(help="Keeps the teacher and the votes, for resuming.")],
    gold: Annotated[Path, typer.Option(help="Open gold that the teacher also learns from.")],
    pkuseg: Annotated[
        str, typer.Option(help="A pipeline with pkuseg, or 'none'.")
    ] = "zh_core_web_sm",
    characters: Annotated[int, typer.Option(min=1, help="How much to label.")] = 2_000_000,
    draft: Annotated[str | None, typer.Option(help="Label what this pipeline doubts.")] = None,
    tuning: Annotated[int, typer.Option(min=1, help="Characters to tune on.")] = 700_000,
    layers: Annotated[int, typer.Option(min=1, max=12, help="Layers of BERT.")] = 6,
    bert: str = "google-bert/bert-base-chinese",
) -> None:
    """Write corpus text with spaces between its words, as a vote of teachers puts them."""
    from ..files.outputs import output_file
    from ..files.records import find_files
    from ..tokenizer.gold import read_gold
    from ..training.tokenizer.labelling import TeacherEnsemble, TeacherRecipe

    files, recipe = find_files(corpus), TeacherRecipe(bert, layers, tuning)
    ensemble = TeacherEnsemble(_segmenters(pkuseg), recipe, files, list(read_gold(gold)), cache)
    texts = ensemble.choose(characters, load_tokenizer(draft) if draft else None)
    with needs_extra("train"), output_file(output, inputs=[*files, gold]) as stream:
        stream.writelines(" ".join(words) + "\n" for words in ensemble.label(texts))


def _segmenters(pkuseg: str) -> dict[str, "Cut"]:
    with needs_extra("train"):
        import jieba

    jieba.setLogLevel("WARNING")
    if pkuseg == "none":
        return {"jieba": jieba.lcut}
    return {"pkuseg": _tokenizer(pkuseg).pkuseg_seg.cut, "jieba": jieba.lcut}


def _tokenizer(pipeline: str) -> Any:
    if pipeline == "zh_core_web_sm" and not importlib.util.find_spec(pipeline):
        raise MissingError(f"The teacher is missing: run `python -m spacy download {pipeline}`.")
    return load_pipeline(pipeline).tokenizer
