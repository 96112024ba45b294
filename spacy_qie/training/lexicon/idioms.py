"""Which listed expressions are idioms."""

from collections.abc import Mapping

from .dictionaries import Listing


def is_idiom(listing: Listing) -> bool:
    """An idiom dictionary lists it, or two looser lists agree that it is one."""
    if listing.verdict:
        return listing.verdict == "IDIOM"
    if listing.sources & {"xinhua", "moe"}:
        # The Xinhua list alone also holds plain phrases, such as 灾难深重.
        return not listing.is_pair or bool(listing.sources & {"moe", "revised", "cedict"})
    if len(listing.text) > 4:
        return listing.is_marked
    return listing.is_marked + (listing.tag == "i") + ("thuocl" in listing.sources) >= 2


def may_be_set_phrase(listing: Listing) -> bool:
    """Too doubtful to list, but also to teach the model that it is no expression."""
    return not listing.verdict and (listing.is_called_idiom or "large" in listing.sources)


def select_idioms(listings: Mapping[str, Listing]) -> list[str]:
    """The headwords that are idioms. A saying made of whole idioms is left to its parts."""
    texts = {listing.text for listing in listings.values() if listing.text and is_idiom(listing)}
    return sorted(text for text in texts if not _is_compound(text, texts))


def select_ruled_out(listings: Mapping[str, Listing]) -> list[str]:
    """The folded four-grams that a verdict calls no expression."""
    return [key for key, listing in listings.items() if listing.verdict == "NONE" and len(key) == 4]


def _is_compound(text: str, idioms: set[str]) -> bool:
    parts = text.split("，") if "，" in text else [text[:4], text[4:]]
    return all(part in idioms for part in parts)
