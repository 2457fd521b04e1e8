"""Finds presets by what people call them, the best match first."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from .catalog import Listing

_NAME, _KEYWORD, _CATEGORY, _SUMMARY = 100, 50, 20, 10  # the worth of a match in each place
_BEGUN, _INSIDE, _WHOLE = 0.55, 0.3, 1.3  # factors for the start of a word, another part of one, and a whole phrase
_FILLERS = {"a", "an", "and", "the", "of", "look", "effect", "filter", "preset", "style"}
_SPELLINGS = (
    (r"colour", "color"),
    (r"grey", "gray"),
    (r"logue", "log"),
    (r"(?<=..[rl])is(?=e|ation)", "iz"),
    (r"^19(?=\d0s$)", ""),
    (r"(?<=..)ies$", "y"),
    (r"(?<=ch|sh|ss)es$", ""),
    (r"(?<=..[^s])s$", ""),
    (r"(?<=..)ie$", "y"),  # so that "movie" meets "movies"
)

Word = tuple[str, str]  # as it was written, and in the singular with one spelling


def search(query: str, listings: Sequence[Listing]) -> list[Listing]:
    """Returns the listings that match every word of a query, best first. Equal ones keep their order."""
    words = _words_of(query)
    wanted = tuple(word for word in words if word[1] not in _FILLERS) or words
    scores = {}
    for listing in listings:
        phrases = _phrases_of(listing)
        each = [max(worth * _match(word, phrase) for phrase, worth in phrases) for word in wanted]
        if wanted and all(each):
            is_whole = (worth for phrase, worth in phrases if [w[1] for w in phrase] == [w[1] for w in words])
            scores[listing] = max(sum(each) / len(each), _WHOLE * max(is_whole, default=0))
    if not scores and len(words) > 1:  # as in "time code"
        return search("".join(written for written, _ in words), listings)
    return sorted(scores, key=lambda listing: -scores[listing])


def _phrases_of(listing: Listing) -> list[tuple[tuple[Word, ...], float]]:
    """Each text of a preset with the worth of a match in it. Earlier keywords say more of it than later ones."""
    texts: list[tuple[str, float]] = [(listing.name, _NAME), (listing.path.stem, _NAME)]
    texts += [(keyword, _KEYWORD - min(place, 20)) for place, keyword in enumerate(listing.about.keywords)]
    texts += [(listing.about.category, _CATEGORY), (listing.summary, _SUMMARY)]
    return [(_words_of(text), worth) for text, worth in texts]


def _match(word: Word, phrase: tuple[Word, ...]) -> float:
    written, plain = word
    if any(plain == other for _, other in phrase):
        return 1
    if any(form.startswith(written) for forms in phrase for form in forms):
        return _BEGUN
    # Joining the words finds "tiltshift". Chinese and Japanese have no spaces, and short words.
    is_telling = len(plain) >= 5 or not plain.isascii()
    return _INSIDE if is_telling and plain in "".join(other for _, other in phrase) else 0


@lru_cache(maxsize=4096)
def _words_of(text: str) -> tuple[Word, ...]:
    letters = (each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))
    return tuple((word, _plain(word)) for word in re.findall(r"[^\W_]+", re.sub("['’&]", "", "".join(letters))))


@lru_cache(maxsize=4096)
def _plain(word: str) -> str:
    for pattern, replacement in _SPELLINGS:
        word = re.sub(pattern, replacement, word)
    return word
