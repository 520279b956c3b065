"""Short, plain sentences from patterns, with all their subjects and objects.

The supertagger's generators read nothing from here: they take their words from corpora, and build
trees where this fills in strings. Some patterns are of kinds that they do not make at all.
"""

import re
from collections.abc import Iterator
from random import Random

import lemminflect

from evaluations._gold import Sentence, Stated

_PEOPLE = """architect baker barber butcher captain cashier chef coach courier dentist driver editor
farmer florist gardener guard inspector janitor jeweller landlord lawyer librarian mechanic
neighbour nurse painter pilot plumber porter priest sailor student surgeon tailor teacher tenant
tourist trainee vet waiter"""
_NAMES = "Amara Bruno Chloe Dmitri Elena Farid Greta Hugo Ingrid Jonas Keiko Lars Nadia Omar Priya"
_HAPPENINGS = """alarm:ring boiler:explode bridge:collapse candle:flicker engine:overheat
ferry:sink fog:lift ice:melt kettle:boil ladder:wobble licence:lapse pipe:leak rope:snap
server:crash tap:drip tyre:burst"""
# Two things that can be done to each.
_DEEDS = """bicycle:borrow:repair cake:bake:decorate carpet:vacuum:replace contract:draft:review
crate:lift:weigh curtain:wash:iron fence:build:paint invoice:print:check letter:type:post
manuscript:edit:publish onion:peel:chop parcel:wrap:deliver piano:polish:tune poem:memorise:recite
shirt:fold:pack song:compose:record truck:load:park window:clean:open"""
_SLOTS = {
    "i": "apologise blush complain cough cry dance faint frown giggle hesitate kneel nap panic"
    " protest quit shiver shout sneeze snore stumble swim vanish whistle yawn",
    "m": "admire blame consult follow greet hire interview phone praise rescue thank visit warn",
    "g": "bring hand lend mail offer promise sell show",
    "K": "six ten twenty",
    "M": "angry busy hungry late nervous ready",
    "N": "two three five",
    "P": "forced persuaded reminded urged",
    "S": "heard noticed said thinks",
}
_WORDS = {
    "time": "yesterday|last night|this morning|last Tuesday|every evening|two days later",
    "deadline": "Friday|midnight|dawn|next week|the end of May|hand|accident|machine",
    "place": "in the kitchen|at the station|near the harbour|behind the shed|during the storm",
    "because": "because|when|after|before|while|although",
    "and": "and|and|but",
}

PATTERNS = {
    # A to E are people, of whom E has no name. v and w are done to the thing T, and x to U. h is
    # what H does, and the rest are `_SLOTS`. A relation is a predicate, its subject and its object.
    "transitive": ("A v.ed T", "vAT"),
    "intransitive": ("A i.ed {place}", "iA-"),
    "present, with bare plurals": ("A.s v T.s", "vAT"),
    "denial": ("A did not v T", "vAT"),
    "two objects": ("A g.ed B T", "gAT"),
    "time after an intransitive": ("A i.ed {time}", "iA-"),
    "time after an object": ("A v.ed T {time}", "vAT"),
    "passive with an agent": ("T was v.en by A", "vAT"),
    "passive with another by": ("T was v.en by {deadline}", "v-T"),
    "intransitive and transitive clauses": ("A i.ed {and} B v.ed T", "iA- vBT"),
    "a happening and a deed": ("H h.ed and B x.ed U", "hH- xBU"),
    "the same with bare plurals": ("A.s i and B.s v T.s", "iA- vBT"),
    "transitive and intransitive clauses": ("A v.ed T {and} B i.ed", "vAT iB-"),
    "two transitive clauses": ("A v.ed T and B x.ed U", "vAT xBU"),
    "two intransitive clauses": ("A i.ed and H h.ed", "iA- hH-"),
    "a number as a subject": ("A v.ed T and N i.ed", "vAT iN-"),
    "a past tense after a passive": ("K were m.en and N i.ed", "m-K iN-"),
    "intransitive and transitive verbs": ("A i.ed and v.ed T", "iA- vAT"),
    "transitive and intransitive verbs": ("A v.ed T and i.ed", "vAT iA-"),
    "verbs that share an object": ("A v.ed and w.ed T", "vAT wAT"),
    "clauses that share an object": ("A v.ed and B w.ed T", "vAT wBT"),
    "two subjects": ("A and B v.ed T", "vAT vBT"),
    "a list of objects": ("A m.ed B , C and D", "mAB mAC mAD"),
    "gapping": ("A m.ed B and C D", "mAB mCD"),
    "subject relative": ("E who v.ed T i.ed", "vET iE-"),
    "object relative": ("E that B m.ed v.ed T", "mBE vET"),
    "bare object relative": ("A v.ed T B had w.en", "vAT wBT"),
    "reduced relative": ("E m.en by B v.ed T", "mBE vET"),
    "subordinate clause last": ("A v.ed T {because} H h.ed", "vAT hH-"),
    "subordinate clause first": ("{because} A i.ed , B v.ed T", "iA- vBT"),
    "reported clause": ("A S B v.ed T", "SA- vBT"),
    "adjective and a clause": ("A was M and B v.ed T", "MA- vBT"),
    "object control": ("A P B to v T", "PAB vBT"),
    "question": ("did A v T ?", "vAT"),
    "object question": ("which T.bare did A v ?", "vAT"),
    "commands": ("v T and x U", "v-T x-U"),
    "note without articles": ("E.bare v.ed T.s", "vET"),
    "two notes": ("E.bare v.es T.bare and x.es U.bare", "vET xEU"),
}
_TAGS = {"ed": "VBD", "en": "VBN", "es": "VBZ", "s": "NNS"}


def plain_sentences(pattern: str, count: int, seed: str) -> Iterator[Sentence]:
    """Yield sentences of one of the `PATTERNS`."""
    template, relations = PATTERNS[pattern]
    random = Random(f"{pattern} {seed}")
    for _ in range(count):
        fillers, words, positions = _fillers(random), list[str](), {}
        chosen = {kind: random.choice(options.split("|")) for kind, options in _WORDS.items()}
        for part in template.format(**chosen).split():
            slot, _, ending = part.partition(".")
            if slot in fillers:
                words += _phrase(slot, ending, fillers[slot], random)
                positions[slot] = len(words) - 1
            else:
                words.append(part)
        words = [words[0][0].upper() + words[0][1:], *words[1:], *["."] * (words[-1] != "?")]
        arcs = {
            (positions[predicate], role, positions[slot])
            for predicate, *slots in map(list, relations.split())
            for role, slot in zip(("subject", "object"), slots, strict=True)
            if slot != "-"
        }
        stated = [Stated(predicate, (role,), (noun,)) for predicate, role, noun in sorted(arcs)]
        yield Sentence(re.sub(r" (?=[,.?])", "", " ".join(words)), words, stated, arcs)


def _fillers(random: Random) -> dict[str, str]:
    """Return a word for each slot."""

    def some(words: str, count: int) -> list[str]:
        return random.sample(words.split(), count)

    (thing, v, w), (other, x, _) = (deed.split(":") for deed in some(_DEEDS, 2))
    happener, h = some(_HAPPENINGS, 1)[0].split(":")
    fillers = dict(zip("ABCDE", some(_PEOPLE, 5), strict=True))
    fillers |= {"T": thing, "U": other, "H": happener, "v": v, "w": w, "x": x, "h": h}
    fillers |= {slot: some(words, 1)[0] for slot, words in _SLOTS.items()}
    return fillers


def _phrase(slot: str, ending: str, word: str, random: Random) -> list[str]:
    if ending in _TAGS:
        return [lemminflect.getInflection(word, _TAGS[ending])[0]]
    if ending or slot not in "ABCDEHTU":
        return [word]
    if slot in "ABCD" and random.random() < 0.35:
        return [random.choice(_NAMES.split()["ABCD".index(slot) :: 4])]
    return [("an" if word[0] in "aeiou" else "a") if random.random() < 0.2 else "the", word]
