"""`same` is earned: every edit is listed or shown to be harmless."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ccgcomp import Composer
from ccgcomp.comparison.agreement import Agreement
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.comparison.comparer import shipped_folder
from ccgcomp.comparison.edits import Texts
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.report import find_edits
from ccgcomp.comparison.vectors import WordVectors
from ccgcomp.corpus.paraphrases import read_edits

SENTENCES = [
    "The ferry that left Bergen on 3 May did not reach the island before dark .",
    "If you switch off the pump , all the valves must stay open for 20 minutes .",
    "Why was my sister asked to pay the fee by the clerk ?",
    "No tenant may keep more than two dogs , unless the landlord agrees in writing .",
    "She said that he had been running from the police and that it was his fault .",
]
TOKENS = "not no never on off up with without my your he she two 7 may might will was is all some"
TOKENS += " only when where and or if Oslo horse ran quickly red former $ % x2 very more than from"


@pytest.fixture(scope="module")
def composer():
    return Composer.load("additive")


@pytest.fixture(scope="module")
def edits_of(composer):
    agreement, vectors = Agreement.open(shipped_folder()), WordVectors(composer.lexicon)

    def edits(*texts):
        first, second = (Analysis(each, vectors, agreement) for each in composer.pipe(texts))
        return find_edits(Texts(Evidence(first, second, agreement)))

    return edits


@settings(max_examples=300)
@given(st.sampled_from(SENTENCES), st.data())
def test_any_one_token_is_inside_an_edit(edits_of, sentence, data):
    tokens = sentence.split()
    start = data.draw(st.integers(0, len(tokens) - 2))
    new = data.draw(st.lists(st.sampled_from(TOKENS.split()), max_size=1))
    old = tokens[start : start + data.draw(st.integers(0, 1))]
    changed = [*tokens[:start], *new, *tokens[start + len(old) :]]
    texts = sentence, " ".join(changed)
    edits = edits_of(*texts)
    assert bool(edits) == (texts[0].lower() != texts[1].lower())
    for index, (text, own) in enumerate(zip(texts, (old, new), strict=True)):
        extents = [edit.extents[index] for edit in edits if edit.extents[index]]
        for token in own if edits else ():
            assert any(token in text[start:end] for start, end in extents), (token, texts)


@pytest.mark.parametrize("text", ["Pay. " * 40, "the the the dog the dog", *SENTENCES])
def test_a_text_is_the_same_as_itself(composer, text):
    for other in (text, text.upper(), re.sub(r" ([,.?])", r"\1", text)):
        assert composer.compare(text, other).verdict == "same"


def test_ten_edits_are_all_listed(composer):
    texts = [" ".join(f"Ward {n} has {n + k} beds." for n in range(1, 11)) for k in (20, 40)]
    differences = composer.compare(*texts).differences
    assert sorted(int(each.second.text) for each in differences) == list(range(41, 51))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Switch on the heater.", "Switch off the heater."),
        ("When is the concert?", "Where is the concert?"),
        ("Send it to my office.", "Send it to your office."),
        ("She stopped to rest.", "She stopped resting."),
        ("Only Anna signed the form.", "Anna signed only the form."),
        ("The guard shot the thief.", "The guard shot at the thief."),
        ("Few guests came.", "A few guests came."),
        ("Anna made a payment.", "Anna received a payment."),
        ("Anna gave a talk.", "Anna had a talk."),
        ("Anna refused to pay.", "Anna forgot to pay."),
        ("Anna is unable to pay.", "Anna is not allowed to pay."),
        ("The tenant may leave.", "The tenant might leave."),
        ("Staff who are late pay a fine.", "Staff, who are late, pay a fine."),
        ("The link runs at 5 MB/s.", "The link runs at 5 Mb/s."),
        ("Install version 1.10.", "Install version 1.1."),
        ("I bought a car.", "I bought automobiles."),
        ("The big dog won.", "The largest dog won."),
        ("He was eating.", "He had eaten."),
        ("He is the owner.", "He is an owner."),
        ("Copy a to b.", "Copy b to a."),
        ("Don't, stop.", "Don't stop."),
        ("We leave in two hours.", "We leave for two hours."),
        ("Book the flight for Paris.", "Book the flight in Paris."),
        ("I will have paid.", "I will pay."),
        ("Go from here to there.", "Go from there to here."),
        ("Run git branch -d main.", "Run git branch -D main."),
        ("Open /home/Anna.", "Open /home/anna."),
        ("Set userId to 5.", "Set userID to 5."),
        ("The solution is 5 mM.", "The solution is 5 mm."),
        ("Return !valid.", "Return valid."),
        ("Edit .env.", "Edit env."),
        ('Split on ",".', 'Split on ";".'),
        ("The margin was (3%).", "The margin was 3%."),
        ("Cut a 6' board.", 'Cut a 6" board.'),
        ("He was dying.", "He died."),
        ("She has been on insulin.", "She had been on insulin."),
        ("He must have paid.", "He had to pay."),
        ("In 2020 he promised to resign.", "He promised to resign in 2020."),
        ("Anna paid on Monday and Ben left.", "Anna paid and Ben left on Monday."),
        ("You must stop it and delete the logs.", "You must delete the logs and stop it."),
        ("Anna came. Beth left. She is a nurse.", "Beth left. Anna came. She is a nurse."),
        ("Avoid raw fish and eggs.", "Avoid eggs and raw fish."),
        ("He resigned.", "He re-signed."),
        ('Ben said, "I lied."', "Ben said I lied."),
        ("Take the other tablet.", "Take another tablet."),
        ("Police killed a man.", "Police murdered a man."),
        ("We left because it rained.", "We left, so it rained."),
        ("The bridge is being built.", "The bridge is built."),
        ("If it leaks, stop the pump. Call us.", "Stop the pump. If it leaks, call us."),
        ("It is safe. In children, it causes rashes.", "It is safe in children. It causes rashes."),
        ("We insure the car and keys.", "We insure the car keys."),
        ("All but three patients recovered.", "All three patients recovered."),
        ("Ben denied it. He had lied.", "Ben denied that he had lied."),
        ("Acme and Beta rose 5% and 9%.", "Beta and Acme rose 5% and 9%."),
        ("We often check files that are sent.", "We check files that are often sent."),
        ("Take aspirin and codeine, or morphine.", "Take aspirin, and codeine or morphine."),
        ("He did not resign, because he was ill.", "He did not resign because he was ill."),
        ("My lawyer, Anna Lee, signed it.", "My lawyer, and Anna Lee, signed it."),
        ("Ben resigned. Then Anna left.", "Then Ben resigned. Anna left."),
        ("If you lie, we sue. We close.", "If you lie, we sue and we close."),
        ("Prices rose. Therefore demand fell.", "Therefore demand fell. Prices rose."),
        ("The bid was low.", "The tid was low."),
        ("Wash the wound. Apply the cream.", "Apply the cream. Wash the wound."),
        ("Turn the light on.", "Turn the light."),
        ("The contract ends in May.", "Any contract ends in May."),
        ("A girl dancing on a beach.", "A girl is on a beach."),
        ("He broke a glass of wine.", "He broke a wine glass."),
        ("Anna paid Ben and Ben left.", "Anna paid Ben and left."),
        (
            "Anna, said Ben, is a liar who stole money from the village church fund.",
            "Anna said Ben is a liar who stole money from the village church fund.",
        ),
        ("The Red Sea is warm.", "The Red Ocean is warm."),
        ("He died of love.", "He died for love."),
        ("Screen women aged 50 to 74.", "Screen women aged 40 to 74."),
        ("Anna got rid of Ben.", "Ben removed Anna."),
        ("Anna, today, got rid of only Ben.", "Ben, today, removed only Anna."),
        ("Anna will get rid of the stain.", "Anna removed the stain."),
        ("Anna did not take part in the raid.", "Anna participated in the raid."),
        ("Tell us.", "Tell the US."),
        ("He waited for two friends.", "He waited two friends."),
        ("In 1990 Anna sued Ben.", "Anna was sued by Ben in 1990."),
        ("Washington state sued.", "State Washington was sued."),
        ("After meeting Anna, the mayor left.", "After meeting the mayor, Anna left."),
        ("He visited Rome in 1990 and Paris.", "He visited Rome and Paris in 1990."),
        ("How do I delete my account?", "How do you delete my account?"),
        ("How do I find your address?", "How do you find your address?"),
        ("How do I look?", "How do you look?"),
        ("Can I bring a guest?", "Can I bring guests?"),
        ("Anna bought Ben a book.", "Anna bought a book from Ben."),
        ("... Delete a file.", "... Delete the file."),
        ("They won union support.", "They won support for the union."),
        ("He is from South Africa.", "He is from southern Africa."),
        ("The police detained him.", "The police arrested him."),
        ("It is a species of moth.", "It is a genus of moth."),
        ("The firm cut its costs.", "The firm cut its prices."),
        ("The parties concluded the contract.", "The parties terminated the contract."),
        ("He escaped from prison.", "He escaped prison."),
        ("Do not take two at once.", "Do not take two immediately."),
        ("She is my big sister.", "She is my large sister."),
        ("What is the fear of children?", "What is the fear for children?"),
        ("What is speed?", "What is velocity?"),
        ("What is a sea?", "What is an ocean?"),
        ("What is a moon?", "What is the moon?"),
        ("How do you spell colour?", "How do you spell color?"),
        ("How do you say big in Spanish?", "How do you say large in Spanish?"),
        ("Why is Turkey so popular?", "Why is turkey so popular?"),
        ("The Services must be provided in London.", "The services must be provided in London."),
        ("Take vitamin a daily.", "Take vitamin daily."),
        ("He is in the prison.", "He is in prison."),
        ("A director must sign the cheque.", "The director must sign the cheque."),
        ("Anna met a prime minister.", "Anna met the prime minister."),
        (
            "The firm hired a lawyer. A lawyer was arrested.",
            "The firm hired a lawyer. The lawyer was arrested.",
        ),
        ("How do you make money?", "How do I make money?"),
        ("How do you change prices?", "How do I change prices?"),
        ("How do I find my wife?", "How do I find a wife?"),
        ("She smokes.", "She is smoking."),
        ("Anna also won a medal.", "Anna won a medal."),
        ("With cancer, the doctor treated patients.", "The doctor treated patients with cancer."),
        ("From Syria, the charity helps refugees.", "The charity helps refugees from Syria."),
        ("The coach resigned. The team lost.", "The team lost. The coach resigned."),
        ("Tom robs a bank. Anna leaves Tom.", "Anna leaves Tom. Tom robs a bank."),
        (
            "The valve is closed and the pump is started.",
            "The pump is started and the valve is closed.",
        ),
        ("Sort by name and date.", "Sort by date and name."),
        ("Turn off my phone.", "Disable my phone."),
        ("Change the light bulb.", "Modify the light bulb."),
        ("Create an instance of the class.", "Create an example of the class."),
        ("The truck collided with the parked car.", "The parked car collided with the truck."),
        ("I didn't get the email", "I don't get the email"),
        ("Prices rose, and demand grew.", "Prices rose, because demand grew."),
        ("Pay Anna.", "Pay for Anna."),
        ("Book Friday.", "Book for Friday."),
        ("The attack on Iraq began.", "The attack in Iraq began."),
        ("It was written by Anna.", "It was written with Anna."),
        ("Call me when you land.", "Call me while you land."),
        ("Police arrested the man with a knife.", "With a knife, police arrested the man."),
        ("The union's criticism was harsh.", "The criticism of the union was harsh."),
        ("Google's purchase was blocked.", "The purchase of Google was blocked."),
        ("How much fish should I eat?", "How many fish should I eat?"),
        ("What is glass made of?", "What are glasses made of?"),
        ("Where is my order?", "Where are my orders?"),
        ("What is IT?", "What is it?"),
        ("Add 1 t of sugar.", "Add 1 T of sugar."),
        ("Set the password to blue sky.", "Set the password to bluesky."),
        ("What does he mean?", "What is the meaning of he?"),
        ("What time is the match?", "What date is the match?"),
        ("How can someone see my messages?", "How can I see my messages?"),
        ("Anna won a medal too.", "Anna won a medal."),
        ("Reply to the email with thanks", "Reply to the email with please"),
        ("What is the price of Bitcoin?", "What is the price in Bitcoin?"),
        ("The mayor of Leeds spoke.", "The mayor in Leeds spoke."),
        ("There was a fall in 2020.", "There was a fall of 2020."),
        ("Cancel the order of 5 May.", "Cancel the order on 5 May."),
    ],
)
def test_a_near_miss_is_never_the_same(composer, first, second):
    for comparison in composer.compare_pairs([(first, second), (second, first)]):
        assert comparison.verdict != "same" and comparison.differences


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Wash your hands prior to the meal.", "Wash your hands before the meal."),
        ("In the event that it rains, we stay.", "If it rains, we stay."),
        ("On Monday the baker opened a shop.", "The baker opened a shop on Monday."),
        ("We stayed because it rained.", "Because it rained, we stayed."),
        ("Anna, the mayor, resigned.", "The mayor, Anna, resigned."),
        ("Could you please close the gate?", "Close the gate."),
        ("How can I renew a passport?", "How do I renew a passport?"),
        ("The door is not open.", "The door is closed."),
        ("Spain borders France.", "France borders Spain."),
        ("Not all the trees survived.", "Some of the trees did not survive."),
        ("We left because it rained.", "It rained, so we left."),
        ("The insurer pays for the damage.", "The damage is paid for by the insurer."),
        ("We check it on a daily basis.", "We check it daily."),
        ("France's president spoke.", "The president of France spoke."),
        ("Foods that contain nuts are marked.", "Foods containing nuts are marked."),
        ("It costs $10 a month.", "It costs $10 per month."),
        ("It's been fixed.", "It has been fixed."),
        ("Why isn't my card working?", "Why is my card not working?"),
        ("She'd already left.", "She had already left."),
        ("Bring a pen and a notebook.", "Bring a notebook and a pen."),
        ("It may rain.", "It might rain."),
        ("He died of cancer.", "He died from cancer."),
        ("Anna took part in the raid.", "Anna participated in the raid."),
        ("She left at the age of 16.", "She left at the age of 16 years."),
        ("He was born in İzmir.", "He was born in Izmir."),
        ("The northeast corner fell.", "The north-eastern corner fell."),
        ("The Olt River flows south.", "The River Olt flows south."),
        ("Anna went to Rome and Ben went to Oslo.", "Anna went to Rome and Ben to Oslo."),
        ("Both Anna and Ben came.", "Anna and Ben came."),
        ("He thanked his son and his wife.", "He thanked his son and wife."),
        ("Anna bought Ben a book.", "Anna bought a book for Ben."),
        (
            "In 1963 Roy joined the party and led a strike.",
            "Roy joined the party in 1963 and led a strike.",
        ),
        ("Syria's army retook the town.", "The Syrian army retook the town."),
        ("How do you change your password?", "How can I change my password?"),
        ("What is the best way of learning French?", "How do I learn French?"),
        ("What is the best book to learn Java?", "Which is the best book for learning Java?"),
        ('What does "ennui" mean?', 'What is the meaning of the word "ennui"?'),
        ("What is it like to live in the US?", "How does it feel to live in the USA?"),
        ("How does a glider fly?", "How do gliders fly?"),
        ("She bought boxing gloves.", "She bought gloves for boxing."),
        ("The bank raised rates.", "The bank increased rates."),
        ("How do I learn python?", "How do I learn Python?"),
        ("The Buyer must pay.", "the buyer must pay"),
        ("A man is playing a guitar.", "The man is playing the guitar."),
        ("Turn off notifications.", "Disable notifications."),
        (
            "The app supports PDF. The app runs offline.",
            "The app runs offline. The app supports PDF.",
        ),
        ("Cancel the booking thanks", "Cancel the booking"),
        ("Someone is knocking.", "A person is knocking."),
        (
            "An old heavy box is blocking the door.",
            "A box, which is heavy and old, is blocking the door.",
        ),
        (
            "A nurse is pushing a cart and is singing.",
            "A cart is being pushed by a nurse who is singing.",
        ),
    ],
)
def test_a_harmless_rewording(composer, first, second):
    comparison = composer.compare(first, second)
    assert (comparison.verdict, comparison.entailment) == ("same", "both")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The room is cheaper.", "The room is less expensive."),
        ("Anna Lindqvist signed the deal.", "Lindqvist signed the deal."),
        ("The film flopped after its release.", "The film flopped after release."),
    ],
)
def test_a_paraphrase_that_is_not_proved_is_unsure(composer, first, second):
    assert composer.compare(first, second).verdict == "unsure"


def test_the_cases_that_went_unnoticed(composer, shared_data):
    edits = read_edits(shared_data.parent / "cases/unnoticed.tsv")
    verdicts = [each.verdict for each in composer.compare_pairs(edit[:2] for edit in edits)]
    same, other = (
        [verdict for verdict, edit in zip(verdicts, edits, strict=True) if edit.is_same == label]
        for label in (True, False)
    )
    assert "same" not in other
    assert same.count("same") >= 0.5 * len(same) and same.count("different") <= 0.2 * len(same)
