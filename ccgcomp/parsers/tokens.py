r"""From text to sentences of words, with any categories that the user has put on them.

Words are cut as spaCy and the Penn Treebank cut them, but that capitals make no difference, and
that a hyphenated word or an identifier stays whole.

>>> [[word for word, _ in s] for s in sentences(r"Dogs don't chase|(S\NP)/NP. Cats do.")]
[['Dogs', 'do', "n't", 'chase', '.'], ['Cats', 'do', '.']]
"""

import re
from collections.abc import Iterable
from itertools import chain, product

from ccgcomp.english.tidying import tidied
from ccgcomp.parsers.boundaries import ABBREVIATION, split_sentences
from ccgcomp.syntax.category import Category, parse_category

Tagged = tuple[str, Category | None]

# All but ASCII's marks, and Unicode's blocks of marks and symbols. `\w` would lack vowel signs.
_LETTER = (
    r"[^\s!-/:-@\[-`{-~¡-©«-±´¶-¸»¿×÷،؛؟۔।\u2010-\u205e\u20a0-\u20cf™\u2190-\u2bff"
    r"\u3001-\u3003\u3008-\u3011\u3014-\u301f\U0001f000-\U0001faff]"
)
_NUMBER = r"\d++(?:[.,:]\d++)*+"
_UNIT = r"[kcmnµ]?m[²³]?|[kmµ]?g|mcg|ml|lbs?|oz|ft|yd|in|ha|mph|[kmgt]b?|bn|ms|hrs?|mins?|[ap]m"
_DOMAIN = r"(?<![\w-])(?:[\w-]++\.)++[a-z]{2,}+(?::\d+)?"
_ADDRESS = r"""(?:[^\s()<>"“”]|\([^\s()]*+\))+(?<![.,;:!?'’\]}])"""
_CLITIC = r"['’](?:s|m|d|ll|re|ve)"
_WORD = re.compile(
    rf"""
    (?:[a-z][a-z\d+]*+://|www\.|{_DOMAIN}(?=/)){_ADDRESS}
    | (?<![^(“‘'\"`=])[~.]{{0,2}}(?:/[\w.-]*\w)+/?                   # a path
    | (?:(?<![\w)%.-])[-+−]?\.?)?{_NUMBER}
      (?=-{_NUMBER}(?!-|{_LETTER})|(?:{_UNIT}|[ap]\.m\.)(?!-|{_LETTER}))  # 2-3, 5mg
    | (?:{ABBREVIATION})\.(?![.\w])(?:-{_LETTER}++)*                 # Inc., U.S.-based
    | (?:{_CLITIC}|['’]em)(?![\w'’-])
    | (?:us|[ca])\$ | [cf](?:\+\+|\#)(?!\w)
    | (?:(?<![\w)%.-])(?:[-+−]?\.?(?=\d)|@))?
      {_LETTER}++(?:(?:[-.&@+|'’]|_++|(?<=\d)[,:/](?=\d)){_LETTER}++)*+
    | \.{{2,}} | -{{2,}}
    | .(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*                    # a mark, or an emoji
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CONTRACTION = re.compile(rf"(.+?)(n['’]t|{_CLITIC})({_CLITIC})?", re.IGNORECASE)
_FUSED = {
    first + second: len(first)
    for firsts, seconds in [
        ("do does did is are was were has have had could should would must need ca wo ai", "nt"),
        ("i", "m ve"),
        ("you they", "re ve ll"),
        ("that what there he she", "s"),
        ("can", "not"),
        ("gon", "na"),
        ("got", "ta"),
    ]
    for first, second in product(firsts.split(), seconds.split())
}
"""Contractions with no apostrophe, and where to cut each."""
_MAX_CHUNKS = 1 << 16

_ATOM = r"(?:S|NP|N|PP|PR|conj)(?:\[\w+\])?"
_BAR = re.compile(rf"(?<!\S)([^\s|]++)\|(\(*{_ATOM}(?:[/\\)]\S*?)?)([.,;:!?]*+)(?!\S)")
_ONLY_ATOMS = re.compile(rf"\(*{_ATOM}\)*(?:/\(*{_ATOM}\)*)*")


def words(text: str) -> list[str]:
    """Return the words and marks of a text, as the parsers cut it.

    >>> words("The auth-service didn't reach 10.0.0.5 at 14:30.")
    ['The', 'auth-service', 'did', "n't", 'reach', '10.0.0.5', 'at', '14:30', '.']
    """
    return [word for sentence in sentences(tidied(text)) for word, _ in sentence]


def sentences(text: str) -> list[list[Tagged]]:
    """Split a `tidied` text into sentences, and each sentence into words."""
    return [
        list(chain.from_iterable(map(_chunks.__getitem__, sentence.split(" "))))
        for sentence in split_sentences(text)
    ]


def _is_category(match: re.Match[str]) -> bool:
    """Tell a category after a bar from prose, such as "Y|N", "XS|S/M" or "P(A|S)"."""
    word, category, _ = match.groups()
    if "\\" in category:  # prose has none, so a mistake in the category is reported
        return True
    if len(category) == 1:
        return not (word.isupper() and len(word) <= 3)
    return bool(_ONLY_ATOMS.fullmatch(category)) and category.count("(") == category.count(")")


def category_spans(text: str) -> list[tuple[int, int]]:
    """Return where a text's categories are, each with its bar."""
    return [(bar.end(1), bar.end(2)) for bar in _BAR.finditer(text) if _is_category(bar)]


def _tagged_words(chunk: str) -> tuple[Tagged, ...]:
    """Split what stands between two spaces."""
    if chunk.isalpha() and chunk.lower() not in _FUSED:
        return ((chunk, None),)
    if chunk[-1] == "," and chunk[:-1].isalpha():
        return *_chunks[chunk[:-1]], (",", None)
    if "|" in chunk and (match := _BAR.match(chunk)) and _is_category(match):
        *before, (last, _) = _chunks[match[1]]
        marks = _chunks[match[3]] if match[3] else ()
        return *before, (last, parse_category(match[2])), *marks
    return tuple([(part, None) for word in _WORD.findall(chunk) for part in _parts(word)])


def _parts(word: str) -> Iterable[str]:
    """Cut a contraction, such as "don't" or "dont", into its words."""
    if cut := _FUSED.get(word.lower()):
        return [word] if word == "IM" else [word[:cut], word[cut:]]
    is_contraction = ("'" in word or "’" in word) and "/" not in word
    match = _CONTRACTION.fullmatch(word) if is_contraction else None
    return filter(None, match.groups()) if match else [word]


class _Chunks(dict[str, tuple[Tagged, ...]]):
    """The words of recent chunks. A look-up takes half as long as `lru_cache`'s."""

    def __missing__(self, chunk: str) -> tuple[Tagged, ...]:
        if len(self) >= _MAX_CHUNKS:
            self.clear()
        tagged = self[chunk] = _tagged_words(chunk)
        return tagged


_chunks = _Chunks()
