"""Accepted wordnet tasks as a WN-LMF 1.1 lexicon."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...errors import InputError
from ...files.opener import line_error
from ...files.records import Record, read_lines
from ...idiomaticity.wordnets import SYNSET_ID, synset_id
from ...text.scripts import script_tag
from ..prodigy.exports import Report, answered_tasks, bad_task, list_in, reconcile
from .tasks import CLASSES, RELATIONS, SYNSETS

PROLOGUE = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n'
)
DUBLIN_CORE = "https://globalwordnet.github.io/schemas/dc/"
REVERSE = {"hypernym": "hyponym", "also": "also"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_XML_ID = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_ILI = re.compile(r"i[0-9]+")


class Link(NamedTuple):
    synset: str
    relation: str
    lemma: str


class Prefab(NamedTuple):
    text: str
    kind: str
    links: list[Link]


def read_prefabs(
    files: Sequence[str], report: Report, *, encoding: str | None = None, latest: bool = False
) -> list[Prefab]:
    tasks = answered_tasks(files, encoding, report)
    read = ((record, _prefab(record, report)) for record, answer in tasks if answer == "accept")
    questions = ((record, prefab.text, prefab) for record, prefab in read if prefab)
    if prefabs := reconcile(questions, lambda prefab: prefab, report, latest=latest):
        return prefabs
    raise InputError(f"No task was accepted with one class ({report.summary()}): annotate some.")


def _prefab(record: Record, report: Report) -> Prefab | None:
    if SYNSETS not in record.fields:
        raise bad_task(record, "this is not a task from `qie export wordnet`.")
    chosen = list_in(record, "accept", str)
    links = [
        Link(*(str(link.get(name, "")) for name in Link._fields))
        for link in list_in(record, SYNSETS, dict)
    ]
    if not all(SYNSET_ID.fullmatch(link.synset) and link.relation in RELATIONS for link in links):
        raise bad_task(record, f"{SYNSETS!r} was altered: export the task again.")
    if any(
        _NOT_XML.search(text) or not text.strip()
        for text in (record.text, *(link.lemma for link in links))
    ):
        raise bad_task(record, "a lemma is empty, or has a control character that XML cannot hold.")
    if unknown := set(chosen) - {*CLASSES, *(link.synset for link in links)}:
        raise bad_task(record, f"{min(unknown)!r:.40} is not one of the task's options.")
    kinds = [kind for kind in CLASSES if kind in chosen]
    if len(kinds) != 1:
        report.note("unusable", record, f"it has {len(kinds)} classes and needs one.")
        return None
    chosen_links = {link.synset: link for link in links if link.synset in chosen}
    return Prefab(record.text.strip(), kinds[0], list(chosen_links.values()))


def read_ili_map(path: str) -> dict[str, str]:
    """The interlingual id of each synset, from CILI's ili-map-pwn30.tab."""
    ids = {}
    for number, line in enumerate(read_lines(path), 1):
        match line.split():
            case [ili, synset, *_] if _ILI.fullmatch(ili) and SYNSET_ID.fullmatch(synset):
                ids[synset_id(synset)] = ili
            case [first, *_] if not first.startswith("#"):
                raise line_error(path, number, "expected two ids, as in `i1 00001740-a`.")
    return ids


def to_xml(prefabs: Sequence[Prefab], ili: dict[str, str], about: dict[str, str]) -> str:
    """`about` holds the lexicon's id, label, email, license and version."""
    if not _XML_ID.fullmatch(about["id"]):
        raise InputError("A lexicon's id is a letter, then letters, digits, _ . or -: check `id=`.")
    if _NOT_XML.search("".join(about.values())):
        raise InputError("XML cannot hold control characters: check the lexicon's description.")
    lexicon = _Lexicon(about["id"], ili)
    for prefab in prefabs:
        lexicon.add(prefab)
    language = f"cmn-{script_tag(''.join(prefab.text for prefab in prefabs))}"
    root = Element("LexicalResource", {"xmlns:dc": DUBLIN_CORE})
    SubElement(root, "Lexicon", about, language=language).extend(lexicon.elements())
    indent(root)
    return f"{PROLOGUE}{tostring(root, encoding='unicode')}\n"


class _Lexicon:
    def __init__(self, prefix: str, ili: dict[str, str]) -> None:
        self.prefix, self.ili = prefix, ili
        self.entries: dict[tuple[str, str], Element] = {}
        self.senses: dict[tuple[str, str], Element] = {}
        self.synsets: dict[str, Element] = {}

    def elements(self) -> Iterable[Element]:
        return [*self.entries.values(), *self.synsets.values()]

    def add(self, prefab: Prefab) -> None:
        """A sense in each synonymous synset, or else in a new one, with the chosen relations."""
        own = [self._known(link.synset) for link in prefab.links if link.relation == "synonym"]
        own = own or [self._synset(_name(prefab.text), _part_of_speech(prefab), {"ili": ""})]
        for synset in own:
            self._sense(prefab.text, synset).set("dc:type", prefab.kind)
        for link in prefab.links:
            if link.relation != "synonym":
                target = self._known(link.synset)
                self._sense(link.lemma, target)
                # A hypernym has its hyponym's part of speech.
                alike = target.get("partOfSpeech") == own[0].get("partOfSpeech")
                relation = link.relation if alike else "also"
                _relate(own[0], relation, target)
                _relate(target, REVERSE[relation], own[0])

    def _known(self, synset: str) -> Element:
        offset, pos = synset_id(synset).split("-")
        source = {"ili": self.ili.get(f"{offset}-{pos}", ""), "dc:source": f"pwn30:{synset}"}
        return self._synset(offset, pos, source)

    def _synset(self, name: str, pos: str, attributes: dict[str, str]) -> Element:
        key = f"{self.prefix}-{name}-{pos}"
        new = Element("Synset", {"id": key, "partOfSpeech": pos, **attributes})
        return self.synsets.setdefault(key, new)

    def _sense(self, lemma: str, synset: Element) -> Element:
        pos, key = synset.attrib["partOfSpeech"], synset.attrib["id"]
        if (lemma, pos) not in self.entries:
            entry = Element("LexicalEntry", id=f"{self.prefix}-w-{_name(lemma)}-{pos}")
            SubElement(entry, "Lemma", writtenForm=lemma, partOfSpeech=pos)
            self.entries[lemma, pos] = entry
        if (lemma, key) not in self.senses:
            entry = self.entries[lemma, pos]
            self.senses[lemma, key] = SubElement(
                entry, "Sense", id=f"{key}-{_name(lemma)}", synset=key
            )
        return self.senses[lemma, key]


def _relate(source: Element, relation: str, target: Element) -> None:
    attributes = {"relType": relation, "target": target.attrib["id"]}
    if source is not target and all(known.attrib != attributes for known in source):
        SubElement(source, "SynsetRelation", attributes)


def _part_of_speech(prefab: Prefab) -> str:
    """That of the hypernym; else `x`, other, for a formula, and `u`, unknown, for the rest."""
    heads = (synset_id(link.synset)[-1] for link in prefab.links if link.relation == "hypernym")
    return next(heads, "x" if prefab.kind == "formula" else "u")


def _name(text: str) -> str:
    """Code points: valid in an XML id whatever the text, and the same in every export."""
    return "_".join(f"u{ord(character):x}" for character in text)
