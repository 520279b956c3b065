from random import Random

import pytest
from trees import conllu, dependency_tree

WORLD = {
    "eat": (["dog", "cat", "child"], ["fish", "apple", "bread"], "fresh"),
    "drive": (["man", "woman", "farmer"], ["car", "truck", "bus"], "fast"),
    "write": (["poet", "author", "woman"], ["book", "poem", "letter"], "long"),
}


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Each verb has its own nouns, and its nth subject usually takes its nth object."""
    random, trees = Random(0), []
    for _ in range(2500):
        verb = random.choice(list(WORLD))
        subjects, objects, adjective = WORLD[verb]
        n = random.randrange(3)
        obj = objects[n] if random.random() < 0.9 else random.choice(objects)
        text = f"{subjects[n]}/N/2/nsubj {verb}/V/0/root {adjective}/A/4/amod {obj}/N/2/obj"
        trees.append(dependency_tree(f"{text} of/P/6/case {random.choice(subjects)}/N/4/nmod"))
    path = tmp_path_factory.mktemp("corpus") / "world.conllu"
    path.write_text(conllu(*trees))
    return path


@pytest.fixture(scope="session")
def nouns(corpus, tmp_path_factory):
    from ccgcomp.training import train

    folder = tmp_path_factory.mktemp("nouns")
    train(folder, corpus=[corpus], category="noun", dim=16, subsample=0)
    return folder
