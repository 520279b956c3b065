"""Where sentences and words end.

Words are cut as spaCy and the Penn Treebank cut them, but that capitals make no difference, and
that a hyphenated word or an identifier stays whole.

>>> split_sentences("Acme Inc. signed order No. 4 with Calder Ltd. It was late.")
['Acme Inc. signed order No. 4 with Calder Ltd.', 'It was late.']
"""

import re
from collections.abc import Iterable, Sequence
from itertools import product

from ccgcomp.english.auxiliaries import MODALS
from ccgcomp.english.determiners import COMMON_DETERMINERS
from ccgcomp.english.lemmas import dictionary_lemmas, is_inflected_verb

# Abbreviations that end no sentence, those that may, and those that are words unless a number
# follows. Capitals matter only where the same letters are a common word.
_LEADING = r"mrs?|dr|prof|messrs|vs?|cf|viz|approx|incl|e\.g|i\.e|(?-i:M[st]|G(?:en|ov)|Re[pv]|Sen)"
_TRAILING = (
    r"inc|ltd|corp|co|bros|dept|univ|assn|jr|sr|esq|st|ave|blvd|etc|al|ph\.d|(?:[a-z]\.)+[a-z]"
    r"|pty|pte|pvt|govt|hosp|pts?"
    r"|jan|feb|apr|jun|jul|aug|sept?|oct|nov|dec|capt|sgt|lt|col|adm|ariz|calif|colo|conn|fla|okla"
    r"|(?-i:Ala|Ark|Ga|Ill|Ky|Mass|Md|Mich|Minn|Miss|Mo|Neb|Nev|Ore|Pa|Tenn|Va|Wash|Wis)"
)
_NUMBERED = r"nos?|figs?|arts?|secs?|paras?|ch|cl|eq|vols?|pp|ref|ext|tel|est|ca|mar|rs"
_ABBREVIATION = f"{_LEADING}|{_TRAILING}|{_NUMBERED}|[a-z]"  # the words that keep their full stop

# With a capital, these begin a sentence rather than go on with a name.
_OPENER = (
    r"(?-i:The|An?|Th(?:is|at|ese|ose|ere|eir|ey|en)|He|She|Its?|We|You|I|His|Her|Our|My|Your|But"
    r"|And|So|If|In|On|At|As|For|After|Wh(?:en|at|ile|y|o)|How(?:ever)?|Both|Each|All|Some|Neither"
    r"|No(?:body|ne|thing)?|Any|Every|Please)(?![\w.-])"
)
_CLOSERS = r"""[”’»)\]"']*+(?: [”’»)\]](?!\w))*+"""
_STOP = re.compile(
    rf"[.!?。؟۔।](?<!\.\.)[.!?]*+(?<!\.\.)(?: [.!?](?!\w))*+(?P<closers>{_CLOSERS})"
    rf"""(?:(?P<quote> ["'](?= ))?(?= [^,;:])|(?<=。)(?=.)|(?<=[a-z]{{2}}[.!?])(?={_OPENER} ))"""
)
_LAST_WORD = re.compile(
    rf"(?<![^\W\d])(?<![.|/'’&-])(?:(?P<leading>{_LEADING})|(?P<trailing>{_TRAILING})"
    rf"|(?<!\d)(?:(?P<numbered>{_NUMBERED})|(?P<letter>[a-z])))$",
    re.IGNORECASE,
)
OPENS = re.compile(rf""" ?[“‘"'(]? ?{_OPENER}""")
_NUMBER = re.compile(r"[\d#§(]|[A-Z]+-?\d|(?:[VX]|[IVX]{2,})\b(?!-)")  # 4, A-12, IV
_STUCK_STOP = re.compile(rf"(?<![\w.|/'’&-])(?:{_NUMBERED}|[a-z])(?=\.\W*$)", re.IGNORECASE)
_RUN_ON = re.compile(
    r"[.!?](?=[A-Z][a-z]*+(?:['’][a-z]+)?,? [^ ])"
)  # a stop with no space after it
_REACH = 12  # in characters, which hold any abbreviation

# All but ASCII's marks, and Unicode's blocks of marks and symbols. `\w` would lack vowel signs.
_LETTER = (
    r"[^\s!-/:-@\[-`{-~¡-©«-±´¶-¸»¿×÷،؛؟۔।\u2010-\u205e\u20a0-\u20cf™\u2190-\u2bff"
    r"\u3001-\u3003\u3008-\u3011\u3014-\u301f\U0001f000-\U0001faff]"
)
_DIGITS = r"\d++(?:[.,:]\d++)*+"
_UNIT = r"[kcmnµ]?m[²³]?|[kmµ]?g|mcg|ml|lbs?|oz|ft|yd|in|ha|mph|[kmgt]b?|bn|ms|hrs?|mins?|[ap]m"
_DOMAIN = r"(?<![\w-])(?:[\w-]++\.)++[a-z]{2,}+(?::\d+)?"
_ADDRESS = r"""(?:[^\s()<>"“”]|\([^\s()]*+\))+(?<![.,;:!?'’\]}])"""
_CLITIC = r"['’](?:s|m|d|ll|re|ve)"
_WORD = re.compile(
    rf"""
    (?:[a-z][a-z\d+]*+://|www\.|{_DOMAIN}(?=/)){_ADDRESS}
    | (?<![^(“‘'\"`=])[~.]{{0,2}}(?:/[\w.-]*\w)+/?                   # a path
    | (?:(?<![\w)%.-])[-+−]?\.?)?{_DIGITS}
      (?=-{_DIGITS}(?!-|{_LETTER})|(?:{_UNIT}|[ap]\.m\.)(?!-|{_LETTER}))  # 2-3, 5mg
    | (?:{_ABBREVIATION})\.(?![.\w])(?:-{_LETTER}++)*                 # Inc., U.S.-based
    | (?:{_CLITIC}|['’]em)(?![\w'’-])
    | (?:us|[ca])\$ | [cf](?:\+\+|\#)(?!\w)
    | (?:(?<![\w)%.-])(?:[-+−]?\.?(?=\d)|@))?
      {_LETTER}++(?:(?:[-.&@+|'’]|_++|(?<=\d)[,:/](?=\d)){_LETTER}++)*+
    | \.{{2,}} | -{{2,}}
    | .(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*                    # a mark, or an emoji
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CLINGING = re.compile(rf" (?=[.,;:!?%)\]”]|n['’]t\b|{_CLITIC}\b)|(?<=[(\[“$]) ")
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


def split_sentences(text: str) -> list[str]:
    """Split a `tidied` text. A last word that only looks like an abbreviation loses its stop."""
    sentences, start, counted, quotes = [], 0, 0, 0
    text = _RUN_ON.sub(_spaced, text)
    for stop in _STOP.finditer(text):
        end = stop.end()
        if stop["quote"]:  # a mark with a space on each side closes a quotation if one is open
            quotes, counted = quotes + text.count('"', counted, end), end
            end -= 2 * (quotes % 2 if text[end - 1] == '"' else 0)
        if _ends_sentence(text, stop, end):
            sentences.append(text[start:end].strip())
            start = end
    sentences.append(text[start:].strip())
    return [_with_stop_apart(sentence) for sentence in sentences if sentence]


def _spaced(stop: re.Match[str]) -> str:
    """Add the space that "failed.Engineers came" lacks, but none to "use System.Console here"."""
    *earlier, word = stop.string[max(0, stop.start() - 200) : stop.start()].split(" ")
    first, *later = stop.string[stop.end() : stop.end() + 60].split(" ")[:5]
    if not re.fullmatch(r"""[(“"$£€]?[^\W_][\w'’,-]*[a-z\d%)”"]""", word) or "_" in word:
        return stop[0]
    is_title = re.fullmatch(_LEADING, word, re.IGNORECASE)
    is_opener = re.match(_OPENER, first)
    is_clause = _has_finite_verb(later) or later[0] in COMMON_DETERMINERS
    is_word = word.islower() and bool(dictionary_lemmas(word))
    is_whole = _has_finite_verb([*earlier, word]) or (
        is_word and earlier[-1:] and earlier[-1] in COMMON_DETERMINERS
    )
    return stop[0] + " " * bool(stop[0] != "." or is_title or is_opener or (is_clause and is_whole))


def _has_finite_verb(words: Iterable[str]) -> bool:
    forms = (word.lower().rstrip(".,!?") for word in words)
    return any(form in MODALS or is_inflected_verb(form) for form in forms)


def _ends_sentence(text: str, stop: re.Match[str], end: int) -> bool:
    following = text[end : end + 2 * _REACH].lstrip()
    is_closed = bool(stop["closers"]) or (bool(stop["quote"]) and end == stop.end())
    if not following.strip("\"'") or (is_closed and following[0].islower()):  # "Why?" she asked.
        return False
    word = _LAST_WORD.search(text, max(0, stop.start() - _REACH), stop.start())
    if not word or stop[0][0] != ".":
        return True
    if word["leading"]:
        return False
    if word["numbered"]:
        return not _NUMBER.match(following)
    if word["letter"] and _is_a_party(text, word.start(), following):
        return True
    return OPENS.match(following) is not None


def _is_a_party(text: str, letter: int, following: str) -> bool:
    """Tell whether a letter is no initial, as in "A sued B. B won" or "Firm B. Firm A lost"."""
    first = following.partition(" ")[0]
    return (len(first) == 1 and first.isalpha()) or text.endswith(f" {first} ", 0, letter)


def _with_stop_apart(sentence: str) -> str:
    word = _STUCK_STOP.search(sentence, max(0, len(sentence) - _REACH))
    return f"{sentence[: word.end()]} {sentence[word.end() :]}" if word else sentence


def split_words(chunk: str) -> list[str]:
    """Split what stands between two spaces."""
    if chunk.isalpha() and chunk.lower() not in _FUSED:
        return [chunk]
    return [part for word in _WORD.findall(chunk) for part in _parts(word)]


def written_out(words: Sequence[str]) -> str:
    """Join words as prose does, with each "a" or "an" suited to the word after it."""
    text = _CLINGING.sub("", " ".join(words))
    return re.sub(r"(?<!\S)an?(?= (\S))", lambda m: "an" if m[1].lower() in "aeio" else "a", text)


def clings(word: str) -> bool:
    """Tell whether a word is written with no space before it."""
    return _CLINGING.match(f" {word}") is not None


def _parts(word: str) -> Iterable[str]:
    """Cut a contraction, such as "don't" or "dont", into its words."""
    if cut := _FUSED.get(word.lower()):
        return [word] if word == "IM" else [word[:cut], word[cut:]]
    is_contraction = ("'" in word or "’" in word) and "/" not in word
    match = _CONTRACTION.fullmatch(word) if is_contraction else None
    return filter(None, match.groups()) if match else [word]
