"""Build, list and edit the lexicon of idioms, prefabs and names."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import InputError
from ..files.pipelines import DEFAULT_PIPELINE, pipeline_folder
from .app import group, train
from .loading import load_pipeline, load_tokenizer
from .options import Encoding, Model, Output

if TYPE_CHECKING:
    from spacy.language import Language

    from ..text.folding import Folding
    from ..training.lexicon.dictionaries import Listing

lexicon_app = group("lexicon", "List or change a pipeline's expressions.")

Index = Annotated[Path, typer.Argument(help="A corpus index.")]
Dictionaries = Annotated[Path | None, typer.Option(help="A folder of further idiom lists.")]
Exclude = Annotated[Path | None, typer.Option(help="A word list to leave out of every source.")]
Labels = Annotated[Path | None, typer.Option(help="Verdicts that overrule the dictionaries.")]
Tokenizer = Annotated[str, typer.Option(help="The pipeline whose tokenizer cuts the corpus.")]
Folder = Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")]


@train.command()
def idioms(
    output: Output = None,
    dictionaries: Dictionaries = None,
    labels: Labels = None,
    exclude: Exclude = None,
) -> None:
    """List the idioms on which the dictionaries agree, in all their listed spellings."""
    from ..files.outputs import output_file
    from ..training.lexicon.idioms import select_idioms

    texts = select_idioms(_listings(dictionaries, labels, exclude))
    with output_file(output, inputs=filter(None, [labels, exclude])) as stream:
        stream.writelines(f"{text}\n" for text in texts)


@train.command()
def lexicon(
    index: Index,
    output: Annotated[Path, typer.Option("--output", "-o", help="The lexicon, as JSONL.")],
    evidence: Annotated[Path, typer.Option(help="Where to write the pruned n-gram table.")],
    tokenizer: Tokenizer = DEFAULT_PIPELINE,
    dictionaries: Dictionaries = None,
    labels: Labels = None,
    exclude: Exclude = None,
    size: Annotated[int, typer.Option(min=1000, help="About how many n-grams to keep.")] = 430_000,
) -> None:
    """Build the lexicon of idioms, prefabs and names, and the detector's evidence."""
    from ..corpus.index import CorpusIndex
    from ..files.outputs import output_file
    from ..files.records import write_jsonl
    from ..training.lexicon.entries import build_lexicon, check_index
    from ..training.lexicon.idioms import select_idioms
    from ..training.lexicon.usage import measure_usage

    corpus = check_index(CorpusIndex.from_disk(index))
    listings = _listings(dictionaries, labels, exclude, corpus.folding)
    usage = measure_usage(corpus, load_tokenizer(tokenizer), select_idioms(listings))
    entries, table = build_lexicon(corpus, usage, listings, size)
    inputs = [path for path in (labels, exclude) if path]
    with output_file(evidence, inputs=inputs, binary=True) as stream:
        stream.write(table.to_bytes())
        write_jsonl(output, (entry._asdict() for entry in entries), inputs=inputs)


@train.command()
def examples(
    index: Index,
    output: Folder,
    lexicon: Annotated[Path, typer.Option(help="The lexicon from `qie train lexicon`.")],
    evidence: Annotated[Path, typer.Option(help="The evidence from `qie train lexicon`.")],
    tokenizer: Tokenizer = DEFAULT_PIPELINE,
    dictionaries: Dictionaries = None,
    labels: Labels = None,
    exclude: Exclude = None,
    characters: Annotated[
        int, typer.Option(min=0, help="How much random text to add.")
    ] = 2_500_000,
) -> None:
    """Label corpus text with the lexicon, as train.spacy and dev.spacy for the detector."""
    from spacy.tokens import DocBin
    from tqdm import tqdm

    from ..corpus.index import CorpusIndex
    from ..files.outputs import output_folder
    from ..lexicon.entries import Entry
    from ..pipeline.detector.examples import label_passages, sample_passages
    from ..training.lexicon.idioms import may_be_set_phrase, select_ruled_out

    corpus, nlp = CorpusIndex.from_disk(index), _blank(tokenizer)
    detector: Any = nlp.add_pipe("qie_detector", config={"unseen": False})
    detector.initialize(lexicon=lexicon, evidence=evidence)
    listings = _listings(dictionaries, labels, exclude, corpus.folding)
    unsure = {key for key, listing in listings.items() if may_be_set_phrase(listing)}
    ruled_out = [Entry(key, key, "NONE", 1) for key in select_ruled_out(listings)]
    texts = sample_passages(corpus, [*detector.entries(), *ruled_out], characters)
    docs = map(nlp.make_doc, tqdm(texts, desc="Labelling", disable=None))
    bins = {name: DocBin(attrs=[]) for name in ("train", "dev")}
    for i, doc in enumerate(label_passages(docs, detector, unsure)):
        bins["dev" if i % 40 == 1 else "train"].add(doc)
    with output_folder(output, inputs=[lexicon, evidence]) as folder:
        for name, docbin in bins.items():
            docbin.to_disk(folder / f"{name}.spacy")


@lexicon_app.command("list")
def list_entries(output: Output = None, model: Model = DEFAULT_PIPELINE) -> None:
    """Write the lexicon as JSONL, the most frequent expression first."""
    from ..files.records import write_jsonl
    from ..formats.spans import detector_of

    write_jsonl(output, (entry._asdict() for entry in detector_of(load_pipeline(model)).entries()))


@lexicon_app.command()
def edit(
    changes: Annotated[list[Path], typer.Argument(help="Rows of an expression and its label.")],
    output: Folder,
    model: Annotated[
        str | None,
        typer.Option("--model", "-m", help="Start from this, and not from the output or zh_qie."),
    ] = None,
    label: Annotated[str, typer.Option(help="For rows without one. NONE removes.")] = "IDIOM",
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard the pipeline that the output holds.")
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Add, relabel or remove expressions in a copy of a pipeline. Edits to one output add up."""
    from ..files.outputs import output_folder
    from ..formats.spans import detector_of

    if (output / "config.cfg").exists() and not replace:
        if model and pipeline_folder(model).resolve() != output.resolve():
            raise InputError(
                f"{output} holds a pipeline: leave out `model=` to edit it, "
                "or give `replace=True` to discard it."
            )
        model = str(output.resolve())
    with output_folder(output, inputs=changes, marker="config.cfg") as folder:
        nlp = load_pipeline(model or DEFAULT_PIPELINE)
        for path in changes:
            detector_of(nlp).add_file(path, label=label, encoding=encoding)
        nlp.to_disk(folder)


def _blank(tokenizer: str) -> "Language":
    """A pipeline with only the tokenizer of another."""
    import spacy

    settings = {"nlp": {"tokenizer": {"@tokenizers": "spacy_qie.CprTokenizer.v1"}}}
    nlp = spacy.blank("zh", config=settings)
    nlp.tokenizer.initialize(base=tokenizer)  # type: ignore[union-attr]
    return nlp


def _listings(
    dictionaries: Path | None,
    labels: Path | None,
    exclude: Path | None,
    folding: "Folding | None" = None,
) -> dict[str, "Listing"]:
    from ..files.records import read_rows
    from ..lexicon.changes import read_changes
    from ..training.lexicon.dictionaries import read_listings

    excluded = [cells[0] for _, cells in read_rows(exclude)] if exclude else []
    return read_listings(dictionaries, excluded, folding, read_changes(labels) if labels else None)
