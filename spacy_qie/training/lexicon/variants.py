"""Which listed idioms are other spellings of one another, and which spelling is standard."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from ...detector.slips import LIKE_SHAPE, LIKE_SOUND
from ...lexicon.entries import MISSPELT, VARIANT
from .dictionaries import Listing

# The Xinhua list ends a secondary entry with 同“its main entry”.
_SAME_AS = re.compile(r"[同见]“?(\w{4,})”[。\s]*$")
_ENGLISH_WORD = re.compile(r"[a-z]{4,}")
_NEGATION = re.compile(r"\b(not|fail\w*)\b")
_ESTABLISHED = 1.75  # among spellings with this many votes, frequency decides
_ACCEPTED_SHARE = 0.1  # a dictionary's spelling that is rarer than this is a slip to a proofreader
_OWN_SHARE = 5.0  # a spelling that is this many times as frequent is no variant of the other

SlipKind = Callable[[str, str], int]


def agreement(listing: Listing) -> float:
    """The votes of the curated dictionaries. An entry that only refers to another has less say."""
    sources = listing.sources
    votes = ("revised" in sources) + 0.5 * ("moe" in sources) + 0.5 * ("thuocl" in sources)
    votes += listing.verdict == "IDIOM"
    if listing.cedict:
        votes += -0.5 if listing.cedict.is_reference else 1
    if "xinhua" in sources:
        votes += 0.25 if _SAME_AS.search(listing.explanation) else 0.75
    return votes


def group_spellings(
    listings: Mapping[str, Listing], frequency: Mapping[str, int], slip_kind: SlipKind
) -> dict[str, tuple[str, int]]:
    """For each folded spelling that is not standard: the standard one, and VARIANT or MISSPELT."""

    @functools.cache
    def standing(key: str) -> tuple[float, float, str]:
        # Old novels and typists sway the corpus, so THUOCL's modern counts weigh in.
        listing = listings[key]
        return min(agreement(listing), _ESTABLISHED), listing.documents / 4 + frequency[key], key

    groups: dict[str, tuple[str, int]] = {}
    neighbours = _neighbours(listings)
    for key in sorted(listings, key=standing, reverse=True):
        for other in sorted(neighbours[key], key=standing, reverse=True):
            if standing(other) <= standing(key):
                break
            pairs = [(a, b) for a, b in zip(key, other, strict=True) if a != b]
            slip = max(slip_kind(*pair) for pair in pairs)
            share = (frequency[key] + 1) / (frequency[other] + 1)
            match = _relation(listings[key], listings[other], slip, share)
            if match is not None and other not in groups:
                groups[key] = other, match
                break
    return groups


def _relation(lesser: Listing, greater: Listing, slip: int, share: float) -> int | None:
    """What `lesser` is to `greater`, if they are one idiom. `share` is its relative frequency."""
    if share > _OWN_SHARE:
        return None
    defined = bool(lesser.cedict and not lesser.cedict.is_reference)
    curated = defined or bool(lesser.sources & {"revised", "moe"})
    refers = greater.text in _references(lesser)
    if slip > LIKE_SHAPE or (slip > LIKE_SOUND and (curated or lesser.explanation)):
        # A dictionary also refers to mere synonyms, which stay idioms of their own if in use.
        minor = share < 0.4 and not lesser.documents
        return VARIANT if refers and not defined and minor else None
    # The Xinhua list gives some plain misspellings an explanation of their own.
    doubtful = not (curated or lesser.verdict) and slip <= LIKE_SOUND and share < 0.15
    if not (refers or doubtful) and (
        _means_otherwise(lesser, greater) or (slip > LIKE_SOUND and share > 0.1)
    ):
        return None
    accepted = lesser.verdict or (curated and (share >= _ACCEPTED_SHARE or defined))
    return VARIANT if accepted or share > 0.8 else MISSPELT


def _references(listing: Listing) -> Iterator[str]:
    if listing.cedict and listing.cedict.reference:
        yield listing.cedict.reference
    yield from _SAME_AS.findall(listing.explanation)


def _means_otherwise(one: Listing, other: Listing) -> bool:
    """Whether one dictionary defines both, in different terms."""
    verdicts = []
    if one.explanation and other.explanation:
        pairs = [set(re.findall(r"(?=(\w\w))", each.explanation)) for each in (one, other)]
        verdicts.append(_overlap(*pairs) < 0.15)
    if one.cedict and other.cedict and not one.cedict.is_reference:
        glosses = [
            " ".join(each.definitions).replace("(idiom)", "") for each in (one.cedict, other.cedict)
        ]
        if len({bool(_NEGATION.search(gloss)) for gloss in glosses}) == 2 and not verdicts:
            return True
        verdicts.append(_overlap(*(set(_ENGLISH_WORD.findall(gloss)) for gloss in glosses)) < 0.2)
    is_established = one.cedict and not one.cedict.is_reference and "revised" in one.sources
    return any(verdicts) if is_established else bool(verdicts) and all(verdicts)


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(min(len(one), len(other)), 1)


def _neighbours(listings: Mapping[str, Listing]) -> dict[str, set[str]]:
    """The spellings that differ in one character, and those to which an entry refers."""
    framed = defaultdict(list)
    for key in listings:
        for frame in frames(key):
            framed[frame].append(key)
    keys = {listing.text: key for key, listing in listings.items()}
    neighbours = {}
    for key, listing in listings.items():
        named = {
            keys[text] for text in _references(listing) if text in keys and len(text) == len(key)
        }
        named = {other for other in named if len(set(other) & set(key)) >= 2}
        neighbours[key] = named.union(*(framed[frame] for frame in frames(key))) - {key}
    return neighbours


def frames(key: str) -> Iterable[str]:
    return (f"{key[:i]}_{key[i + 1 :]}" for i in range(len(key)))
