"""One hop from the best passages to those that they name, link to, or share a rare name with.

A two-hop question shares few words with its second source. But its first source names the second.
"""

import math
from collections.abc import Iterable, Mapping

from quoth.evidence.keywords import KeywordSearch
from quoth.evidence.passage import Passage
from quoth.evidence.terms import name_terms, phrases, proper_names, terms

SEEDS = 3
# Link strength: the seed names the other document in full (1), in part, is named by it, or shares a name with it.
PARTLY_NAMED = 0.8
NAMED_BY = 0.5
SHARES_A_NAME = 0.5
MAX_NAMES = 20
MAX_SHARING = 40
# A neighbour gets part of the seed's score, by link strength, and more for terms that the seed lacks.
LINK_WEIGHT = 0.85
ADDED_WEIGHT = 1.4
BASE_STRENGTH = 0.4
OWN_WEIGHT = 0.1


def with_neighbours(
    search: KeywordSearch, own: Mapping[Passage, float], *, by_shared_names: bool = False
) -> dict[Passage, float]:
    """The scores `own`, raised or added for the neighbours of the best passages."""
    scores = dict(own)
    for seed in sorted(own, key=own.__getitem__, reverse=True)[:SEEDS]:
        strengths = _sharing_a_name(seed, search) if by_shared_names else {}
        for other, strength in _link_strengths(seed, own, search).items():
            strengths[other] = max(strength, strengths.get(other, 0))
        neighbours: dict[str, tuple[float, Passage]] = {}
        for other, strength in strengths.items():
            parts = search.match(other)
            added = sum(max(0, value - search.match(seed).get(part, 0)) for part, value in parts.items())
            score = (
                LINK_WEIGHT * strength * own[seed]
                + ADDED_WEIGHT * (strength + BASE_STRENGTH) * added
                + OWN_WEIGHT * sum(parts.values())
            )
            if score > neighbours.get(other.url, (0,))[0]:  # One per document, or a long one would fill the ranking.
                neighbours[other.url] = score, other
        for score, other in neighbours.values():
            scores[other] = max(scores.get(other, 0), min(score, own[seed] * 0.99))
    return scores


def _link_strengths(seed: Passage, found: Iterable[Passage], search: KeywordSearch) -> dict[Passage, float]:
    """How strongly the passages of other documents are linked to `seed`, from 0 to 1."""
    index, idf = search.index, search.idf

    def distinctness(name: str) -> float:
        """Near 1 for a name that is unlikely to turn up by chance; low for "Home" or "Introduction"."""
        return min(1, idf.of(name) / math.log(len(index) + 1))

    own_name = name_terms(seed.title, seed.language)
    linked = {link.url for link in index.links(seed.url) if len(link.text) > 3 and link.text in seed.text}
    strengths = {}
    for other in dict.fromkeys((*found, *index.named((*phrases(seed.terms), *sorted(linked))))):
        if other.url == seed.url:
            continue
        name = name_terms(other.title, other.language)
        shared = " ".join(term for term in name.split() if f" {term} " in seed.terms)
        if name in own_name or not (shared or other.url in linked):
            naming = 0.0
        elif name in seed.terms or other.url in linked:
            naming = distinctness(name)
        else:
            naming = distinctness(name) * PARTLY_NAMED * (idf.of(shared) / idf.of(name)) ** 2
        strengths[other] = max(naming, NAMED_BY * distinctness(own_name) if own_name in other.terms else 0)
    return strengths


def _sharing_a_name(seed: Passage, search: KeywordSearch) -> dict[Passage, float]:
    """The rarer the name, the stronger the link. One that the query gives is no news."""
    size, strengths = len(search.index), dict[Passage, float]()
    names = [name_terms(seed.title, seed.language), *(terms(each, seed.language) for each in proper_names(seed.text))]
    for name in list(dict.fromkeys(names))[:MAX_NAMES]:
        if any(map(str.isalpha, name)) and name not in search.scorers[seed.language].terms:
            sharing = search.index.holding(name.strip(), MAX_SHARING)
            for other in (each for each in sharing if each.url != seed.url):
                rarity = math.log(size / len(sharing)) / math.log(size + 1)
                strengths[other] = max(strengths.get(other, 0), SHARES_A_NAME * rarity)
    return strengths
