"""The steps that prepare the word lists and the model-labelled text."""

import importlib.util
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import MissingError
from .app import train
from .lexicon import Exclude, Folder
from .loading import load_pipeline, load_tokenizer
from .options import Inputs, needs_extra

if TYPE_CHECKING:
    from ..files.tagged import Tagged
    from ..training.teachers.voters import Voter

TextFile = Annotated[Path, typer.Option("--output", "-o", help="The text file to write.")]
Written = Annotated[list[str] | None, typer.Option(help="Our own labelled sentences.")]


@train.command()
def words(
    output: Folder,
    lists: Annotated[Path | None, typer.Option(help="The folder of public word lists.")] = None,
    written: Written = None,
    exclude: Exclude = None,
) -> None:
    """Write the dictionaries and the public lists as word lists for the models."""
    from ..files.outputs import output_file
    from ..files.word_lists import read_word_list
    from ..text.folding import Folding
    from ..training.gathering import gather_lists

    fold = Folding.standard()
    excluded = {fold(row.word) for row in read_word_list(exclude)} if exclude else set()
    for name, rows in gather_lists(lists, _read(written)).items():
        with output_file(output / name) as stream:
            kept = (row for row in rows if not excluded or fold(row[0]) not in excluded)
            stream.writelines(f"{word}\t{count}\t{tag}\n" for word, count, tag in kept)


@train.command()
def labels(
    corpus: Inputs,
    output: TextFile,
    cache: Annotated[Path, typer.Option(help="Keeps the teacher and the votes, for resuming.")],
    gold: Annotated[Path, typer.Option(help="Open gold that the teacher also learns from.")],
    written: Written = None,
    pkuseg: Annotated[
        str, typer.Option(help="A pipeline with pkuseg, or 'none'.")
    ] = "zh_core_web_sm",
    lac: Annotated[str, typer.Option(help="A Python that has LAC, or 'none'.")] = "none",
    characters: Annotated[int, typer.Option(min=1, help="How much to label.")] = 6_000_000,
    draft: Annotated[str | None, typer.Option(help="Label what this pipeline doubts.")] = None,
    passage: Annotated[
        int | None, typer.Option(min=100, help="Label whole passages of so many characters.")
    ] = None,
    tuning: Annotated[int, typer.Option(min=1, help="Characters to tune on.")] = 1_000_000,
    layers: Annotated[int, typer.Option(min=1, max=12, help="Layers of BERT.")] = 8,
    bert: str = "google-bert/bert-base-chinese",
) -> None:
    """Write corpus text with the words, classes and names that a vote of teachers gives it."""
    from ..files.outputs import output_file
    from ..files.records import find_files
    from ..training.teachers.labelling import TeacherEnsemble, TeacherRecipe
    from ..training.teachers.sampling import (
        doubted_clauses,
        sample_passages,
        sample_texts,
        sentences_with_names,
    )

    files, recipe = find_files(corpus), TeacherRecipe(bert, layers, tuning)
    with needs_extra("train"), output_file(output, inputs=[*files, gold]) as stream:
        voters = _voters(pkuseg, lac)
        ensemble = TeacherEnsemble(voters, recipe, files, _read(gold), _read(written), cache)
        if passage:
            passages = list(filter(None, sample_passages(files, characters, passage)))
            labelled = ensemble.label([text for own in passages for text in own])
            for own in passages:
                stream.writelines(f"{next(labelled).line()}\n" for _ in own)
                stream.write("\n")
            return
        pick = doubted_clauses(load_tokenizer(draft)) if draft else sentences_with_names()
        texts = sample_texts(files, characters, pick, seed=2 if draft else 1)
        stream.writelines(f"{sentence.line()}\n" for sentence in ensemble.label(texts))


@train.command()
def substitutes(
    labelled: Inputs,
    output: TextFile,
    words: Annotated[Path, typer.Option(help="The names and words to put in, with jieba's tags.")],
    written: Written = None,
    repeats: Annotated[int, typer.Option(min=1, help="Variations of each written sentence.")] = 8,
) -> None:
    """Write our own sentences, and all labelled ones with other names and numbers in them."""
    from ..files.outputs import output_file
    from ..files.word_lists import read_word_list
    from ..training.substitutes import Substitutes
    from ..training.teachers.conventions import conventional

    sentences, own = _read(labelled), list(map(conventional, _read(written)))
    listed = ((row.word, row.tag or "") for row in read_word_list(words))
    source = Substitutes([*sentences, *own], listed)
    varied = chain(own * 2, filter(None, map(source.vary, [*sentences, *own * repeats])))
    with output_file(output) as stream:
        stream.writelines(f"{each.line()}\n" for each in varied)
        stream.writelines(f"{each.line()}\n" for each in source.addresses(len(sentences) // 20))


@train.command()
def finder(
    pipeline: Annotated[str, typer.Argument(help="One with a tokenizer, a tagger and names.")],
    passages: Annotated[Path, typer.Option(help="From `qie train labels --passage`.")],
    output: Folder,
) -> None:
    """Write the pipeline again, with a tokenizer that has learned to find new words."""
    from ..files.opener import read_lines
    from ..files.outputs import output_folder
    from ..files.pipelines import RECOGNISER, TAGGER
    from ..files.tagged import parse_line
    from ..training.finder import train_finder

    nlp: Any = load_pipeline(pipeline)
    runs = groupby(read_lines(passages), lambda line: bool(line.strip()))
    labelled = [list(map(parse_line, lines)) for is_filled, lines in runs if is_filled]
    model, parts = nlp.tokenizer.model, map(nlp.get_pipe, (TAGGER, RECOGNISER))
    nlp.tokenizer.model = model.with_finder(train_finder(labelled, model, *parts))
    with output_folder(output, inputs=[pipeline]) as folder:
        nlp.to_disk(folder)


def _read(paths: str | Path | list[str] | None) -> list["Tagged"]:
    from ..files.records import find_files
    from ..files.tagged import SUFFIXES, read_tagged

    return [each for file in find_files(paths or [], SUFFIXES) for each in read_tagged(file)]


def _voters(pkuseg: str, lac: str) -> dict[str, "Voter"]:
    import jieba

    from ..training.teachers import voters

    jieba.setLogLevel("WARNING")
    if pkuseg == "zh_core_web_sm" and not importlib.util.find_spec(pkuseg):
        raise MissingError(f"The teacher is missing: run `python -m spacy download {pkuseg}`.")
    found = {}
    if pkuseg != "none":
        tokenizer: Any = load_pipeline(pkuseg).tokenizer
        found["pkuseg"] = voters.segmenter(tokenizer.pkuseg_seg.cut)
    found["jieba"] = voters.segmenter(jieba.lcut)
    return found | ({} if lac == "none" else {"lac": voters.lac(lac)})
