"""Which listed expressions are idioms."""

from collections.abc import Mapping

from .dictionaries import Listing


def is_idiom(listing: Listing) -> bool:
    """An idiom dictionary lists it, or two looser lists agree that it is one."""
    if listing.sources & {"xinhua", "moe"}:
        # The Xinhua list alone also holds plain phrases, such as 灾难深重.
        return not listing.is_pair or bool(listing.sources & {"moe", "revised", "cedict"})
    marked = listing.cedict is not None and "idiom" in " ".join(listing.cedict.definitions)
    if len(listing.text) > 4:
        return marked
    return marked + (listing.tag == "i") + ("thuocl" in listing.sources) >= 2


def may_be_set_phrase(listing: Listing) -> bool:
    """Too doubtful to list, but also to teach the model that it is no expression."""
    return bool(listing.sources & {"xinhua", "moe", "large", "thuocl"})


def select_idioms(listings: Mapping[str, Listing]) -> list[str]:
    """The headwords that are idioms. A saying made of whole idioms is left to its parts."""
    texts = {listing.text for listing in listings.values() if listing.text and is_idiom(listing)}
    return sorted(text for text in texts if not _is_compound(text, texts))


def _is_compound(text: str, idioms: set[str]) -> bool:
    parts = text.split("，") if "，" in text else [text[:4], text[4:]]
    return all(part in idioms for part in parts)
