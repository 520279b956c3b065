from pathlib import Path

import pytest

from ccgcomp import Composer
from ccgcomp.errors import CcgcompError
from ccgcomp.reading.references.agreement import Nouns
from ccgcomp.reading.references.resolver import Resolver, read_references
from ccgcomp_data.trainers.pronouns.gap import read_gap
from ccgcomp_data.trainers.pronouns.method import fit_resolver
from ccgcomp_data.trainers.pronouns.nouns import NameCounts

HEADER = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"


def gap_file(folder: Path, is_subject: bool) -> Path:
    rows = []
    for first, second in [("Anna", "Mary"), ("Susan", "Linda"), ("Carol", "Helen")]:
        text = f"{first} thanked {second} before she left."
        names = (first, 0, is_subject, second, text.index(second), not is_subject)
        rows.append("\t".join(map(str, ("id", text, "she", text.index("she"), *names))) + "\n")
    (folder / "gap.tsv").write_text(HEADER + "".join(rows))
    return folder / "gap.tsv"


@pytest.mark.parametrize(("is_subject", "expected"), [(True, "Laura"), (False, "Julia")])
def test_the_ranker_learns_what_its_passages_mark(tmp_path, is_subject, expected):
    composer, passages = Composer.load("additive"), read_gap(gap_file(tmp_path, is_subject))
    compositions = list(composer.pipe(passage.text for passage in passages))
    fit_resolver(Nouns({}), passages, compositions, penalty=1, rounds=1).save(tmp_path)
    new = composer.compose("Laura met Julia before she sang.")
    read_references(new.reading, Resolver.open(tmp_path))
    (reference,) = new.references
    assert reference.antecedent.text == expected


def test_a_name_takes_the_kind_of_the_pronouns_after_it():
    counts = NameCounts()
    counts.add("Ysolde said that she won. Torvik lost his seat. We live in Quarn. " * 6)
    kinds = counts.kinds(min_count=3)
    assert kinds["Torvik"].female < 0.1 < 0.9 < kinds["Ysolde"].female
    assert kinds["Quarn"].person < 0.5 < kinds["Torvik"].person


def test_a_row_that_is_not_gap_is_named(tmp_path):
    (tmp_path / "gap.tsv").write_text(HEADER + "id\tShe left.\tShe\tzero\n")
    with pytest.raises(CcgcompError, match=r"gap\.tsv:2"):
        read_gap(tmp_path / "gap.tsv")
