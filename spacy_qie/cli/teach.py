"""The steps that prepare the tokenizer's word lists and model-labelled text."""

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import MissingError
from .app import train
from .lexicon import Exclude, Folder
from .options import Inputs, load_pipeline

if TYPE_CHECKING:
    from ..segment.labelling import Cutter
    from ..segment.teacher import Teacher

INSTALL = "pip install 'spacy-qie[train]'"


@train.command()
def words(output: Folder, exclude: Exclude = None) -> None:
    """Write the dictionaries of jieba and CC-CEDICT as word lists for the tokenizer."""
    from ..corpus.files import output_file, read_rows
    from ..corpus.folding import Folding
    from ..expressions.dictionaries import read_jieba
    from ..expressions.glosses import read_cedict

    fold = Folding.standard()
    excluded = {fold(cells[0]) for _, cells in read_rows(exclude)} if exclude else set()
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
    from ..corpus.files import find_files, output_file, read_lines
    from ..segment import sampling
    from ..segment.gold import read_gold
    from ..segment.labelling import Jury, digest

    files, sentences = find_files(corpus), list(read_gold(gold))
    sizes = [(Path(file).name, Path(file).stat().st_size) for file in files]
    cache /= digest((sizes, sentences, pkuseg == "none", tuning, layers, bert))

    def teacher(jury: Jury) -> "Teacher":
        try:
            from ..segment.teacher import Teacher
        except ImportError as error:
            raise MissingError(f"This step needs {error.name}: {INSTALL}.") from None

        model, path = Teacher(bert, layers, len(jury.cutters) + 1), cache / "teacher.pt"
        if not path.exists():
            texts = sampling.sample_texts(files, tuning, sampling.any_sentences, seed=0)
            model.tune(*jury.lessons(texts, sentences))
            model.to_disk(path)
        model.from_disk(path)
        return model

    chosen = cache / f"{'doubted' if draft else 'any'}-{characters}.txt"
    if not chosen.exists():
        pick: sampling.Picker = sampling.any_sentences
        if draft:
            pick = sampling.doubted_clauses(_tokenizer(draft).segmenter)
        texts = sampling.sample_texts(files, characters, pick, seed=2 if draft else 1)
        with output_file(chosen) as stream:
            stream.writelines(f"{text}\n" for text in texts)
    jury = Jury(_cutters(pkuseg), teacher, cache)
    with output_file(output, inputs=[*files, gold]) as stream:
        labelled = jury.label(list(read_lines(chosen, "utf-8")))
        stream.writelines(" ".join(words) + "\n" for words in labelled)


def _cutters(pkuseg: str) -> dict[str, "Cutter"]:
    try:
        import jieba
    except ImportError:
        raise MissingError(f"This step needs jieba: {INSTALL}.") from None

    jieba.setLogLevel("WARNING")
    if pkuseg == "none":
        return {"jieba": jieba.lcut}
    return {"pkuseg": _tokenizer(pkuseg).pkuseg_seg.cut, "jieba": jieba.lcut}


def _tokenizer(pipeline: str) -> Any:
    if pipeline == "zh_core_web_sm" and not importlib.util.find_spec(pipeline):
        raise MissingError(f"The teacher is missing: run `python -m spacy download {pipeline}`.")
    return load_pipeline(pipeline).tokenizer
