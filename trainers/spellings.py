"""British and American spellings of one word, such as "colour" and "color", from WordNet."""

import re
import shlex
from collections.abc import Container
from pathlib import Path
from typing import Any

from pydantic import Field

from ccgcomp.english.lemmas import base_form
from ccgcomp.lexicon.spelling import SPELLINGS
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.support.atomic import replacing
from ccgcomp.training.recipes import Job, Settings
from ccgcomp_data.trainers.wordnet import PARTS, WordNet

# British letters, and the American ones.
_CHANGES = {
    "(?<=..)our": "or",
    "(?<=..[iy])s(?=e|ing|a[bt])": "z",
    "(?<=[tbcg])re(?=$|[a-z]{4})": "er",
    "(?<=[tbcg])red$": "ered",
    "oeuvre?": "euver",
    "[ao]e(?=..)": "e",
    "ll(?=ed|ing|er|or|ous|ist|en)": "l",
    "(?<=[aeiou])l(?=$|ment|ful)": "ll",
    "ence": "ense",
    "ise$": "ice",
    "(?<=..)e(?=ment|able|ing)": "",
    "ogue$": "og",
    "mme$": "m",
    "oul(?=[dt])": "ol",
    "ough": "ow",
    "aught": "aft",
    "(?<=r)ey": "ay",
    "^sc(?=e)": "sk",
    "ulph": "ulf",
    "inium$": "inum",
    "llery$": "lry",
    "yre$": "ire",
    "que$": "ck",
    "osy$": "ozy",
    "^aero(?=p)": "air",
    "^py(?=j)": "pa",
    "^mou(?=st)": "mu",
}


class Spellings(Settings):
    wordnet: Path = Field(default=Path("/usr/share/wordnet"), exclude=True)


def train(values: dict[str, Any], job: Job) -> str:
    """Write each British spelling beside the American one."""
    wordnet = WordNet(Spellings.read(values).wordnet)
    spellings = american_spellings(wordnet, Lexicon.open(job.lexicon).vectors.index)
    with replacing(job.output / SPELLINGS) as partial:
        partial.write_text("".join(f"{a}\t{b}\n" for a, b in sorted(spellings.items())), "utf-8")
    return f"cp {shlex.quote(str(job.output / SPELLINGS))} lexicon/"


def american_spellings(wordnet: WordNet, known: Container[str]) -> dict[str, str]:
    """Map each word to the one that `_CHANGES` makes of it, if that has half its senses or more."""
    spellings = {}
    for word in {word for _, word in wordnet.senses if word.isalpha() and len(word) > 3}:
        senses = [key for part in PARTS for key in wordnet.senses.get((part, word), ())]
        other = word
        for british, american in _CHANGES.items():
            changed = re.sub(british, american, other)
            if 2 * sum(changed in wordnet.synsets[key].words for key in senses) >= len(senses):
                other = changed
        if other != word and other in known:
            spellings[word] = other
    # The lemmatiser leaves a participle as it is unless its dictionary has that spelling.
    participles = {
        word.removesuffix("e") + ending: base_form(other.removesuffix("e") + ending, "ADJ")
        for word, other in spellings.items()
        for ending in ("ed", "ing")
        if ("v", word) in wordnet.senses and re.search("(se|our)$", word)
    }
    return {word: other for word, other in participles.items() if other in known} | spellings
