"""Pronouns, and the words among which "it" refers to nothing."""

from ccgcomp.english.lists import groups, words

PERSONAL = groups(
    """i, me, my, mine, myself; you, your, yours, yourself, yourselves; he, him, his, himself;
    she, her, hers, herself; it, its, itself; we, us, our, ours, ourselves;
    they, them, their, theirs, themselves, themself"""
)
"""Each form of a personal pronoun, with its subject form."""
SPEAKER, HEARER = "i", "you"
COUNTRY = "US"
"""In capitals, it is no pronoun."""
MASCULINE, FEMININE, NEUTER, PLURAL = "he", "she", "it", "they"
GENDERED = frozenset({MASCULINE, FEMININE})
PARTICIPANTS = words("i we you")
"""The subject forms of the first and second persons."""
THIRD_PERSON = {form: subject for form, subject in PERSONAL.items() if subject not in PARTICIPANTS}
REFLEXIVES = frozenset(form for form in PERSONAL if form.endswith(("self", "selves")))
ANAPHORS = THIRD_PERSON | {form: PERSONAL[form] for form in REFLEXIVES}
"""The forms that may have an antecedent in the text."""
OBJECT_FORMS = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
CASELESS = words("it you")
NOMINATIVE, ACCUSATIVE = CASELESS.union(OBJECT_FORMS), frozenset(OBJECT_FORMS.values())
POSSESSIVES = words("my your his her its our their whose")
INDEPENDENT_POSSESSIVES = words("mine yours his hers ours theirs")
DEMONSTRATIVES = words("this that these those")
RELATIVES = words("who whom whose which that")
PIED_PIPED = words("which whom")
"""The relative pronouns that can follow a preposition."""
EXISTENTIAL = "there"
PLACES = words("here there")
SUBJECTS, EXPLETIVES = NOMINATIVE | {EXISTENTIAL}, frozenset({NEUTER, EXISTENTIAL})
ANIMATE = (NOMINATIVE | ACCUSATIVE) - {NEUTER}
ADVERBIAL = words("here there now then today tonight tomorrow yesterday")
QUESTION_ADVERBS = words("why how where when")
QUESTION_WORDS = QUESTION_ADVERBS | words("who whom what which whose")
FREE_RELATIVES = words("what whatever")
CLAUSAL_RELATIVE = "which"
"""It alone can be about a whole clause: "he left, which was a pity"."""
PRO_NOUN = "one"
"""It stands for a noun in "the blue one", and for anyone in "one should"."""
NOMINAL = DEMONSTRATIVES | RELATIVES | {"what", EXISTENTIAL}
NOMINAL |= NOMINATIVE | ACCUSATIVE | REFLEXIVES
"""The pronouns that are a whole noun phrase, but for those of quantity and of possession."""
INANIMATE = words("it its this that")
QUANTIFIED = {
    quantifier + ending: quantifier
    for quantifier in ("any", "every", "no", "some")
    for ending in ("body", "one", "-one", "thing", "where")
}
"""The pronouns that hold a quantifier, each with its quantifier."""
INDEFINITES = frozenset(word for word in QUANTIFIED if not word.endswith("where"))
PERSON = "person"
INDEFINITE_PERSONS = frozenset(word for word in QUANTIFIED if word.endswith(("body", "one")))
NO_ANTECEDENTS = DEMONSTRATIVES | RELATIVES | {EXISTENTIAL, PRO_NOUN}
NO_ANTECEDENTS |= words("me mine us ours yours what all both much more most such other another")
"""The heads of noun phrases for which no third-person pronoun stands."""

FEMALE_TITLES = words("mrs ms miss lady dame")
MALE_TITLES = words("mr sir lord")

# English has few words that take an empty "it".
WEATHER_VERBS = words("rain snow hail drizzle thunder sleet")
TIMES_AND_SKIES = words("time noon midnight late early sunny rainy cloudy windy foggy stormy")
CLOCK = "o'clock"
LINKING_VERBS = words("be become seem appear remain look feel sound prove")
EMPTY_BEFORE_CLAUSE = words("seem appear happen turn follow matter look")
EMPTY_BEFORE_INFINITIVE = words("take cost make")
WITH_EMPTY_OBJECT = words("make find think consider deem")
TOUGH_ADJECTIVES = words("easy hard difficult simple tough impossible")
TOUGH_WITHOUT_OBJECT = words("say tell know")
"""In "it is hard to say", "it" is not the object of the verb."""
CLEFT_RELATIVES = words("who that")
