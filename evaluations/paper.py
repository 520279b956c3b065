"""Tables 5 to 9 of Wijnholds, Sadrzadeh and Clark 2020, from the lexicon of the `paper` recipe."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import click

from ccgcomp import Composer
from ccgcomp.evaluation.metrics import statistic
from ccgcomp.evaluation.reports import aligned
from ccgcomp.evaluation.scorers import ModelScorer, Scorer
from ccgcomp.evaluation.tensorsim import TensorScorer
from ccgcomp.language.loader import load_model
from ccgcomp.lexicon.store import Lexicon
from evaluations._harness import data_dir
from evaluations._parsed import parsed_dataset

ALPHAS = 0.5, 0.0, 0.25, 0.75, 1.0  # the first is the fixed setting
VERBS = "men-verbs simlex-verbs verbsim simverb-dev simverb-test"
SENTENCES = "ml2008 ml2010-vo gs2011 ks2013 ks2014"

# A row is the tables or models that it is the best of, the fixed one first, and its published
# figures. A ? is one that is not legible in the copy of the paper used here.
TENSORS = [
    ("skipgram vector", "vector", ".28 .05 .34 .22 .18", ".07 .40 .23 .18 .45"),
    ("Kronecker", "kronecker", ".38 .10 .37 .22 .18", ".25 .40 .27 .26 .45"),
    ("Relational", "relational", ".33 .05 .34 .22 .18", ".11 .43 .31 .18 .47"),
    ("argument vectors", "verb_by_arguments verb_by_object verb_by_subject",
        ".25 .27 .56 .25 .20", ".06 .53 .33 .10 .64"),
    ("sentence maps", "sentence_from_subject+sentence_from_object",
        ".50 .16 .09 -.02 .02", ".16 .00 .37 .06 -.06"),
    ("argument maps", "from_subject+from_object", ".59 .34 .55 .29 .24", ".12 .64 .40 .22 .69"),
    ("cube", "cube", ".04 .02 -.08 -.01 -.03", ".18 .00 -.03 .00 -.03"),
]  # fmt: skip
TWO_MAPS = "cas ca cata middle-fusion late-fusion"
RELATIONAL = "frobenius copy-subject copy-object relational"
TABLES: list[tuple[str, str, list[tuple[str, str, str]]]] = [
    ("Table 5: verb similarity", VERBS, [(a, b, figures) for a, b, figures, _ in TENSORS]),
    ("Table 6: the verbs alone", SENTENCES, [(a, b, figures) for a, b, _, figures in TENSORS]),
    ("Tables 7 and 8: composition", SENTENCES, [
        ("additive", "additive", ".17 .54 .19 .18 .67"),
        ("Kronecker", "kronecker", "? .40 ? ? .53"),
        ("Relational", RELATIONAL, "? .51 ? ? .51"),
        ("argument maps", TWO_MAPS, ".19 .55 .54 .37 .75"),
        ("cube", "cube", "? ? -.02 -.04 .06"),
        ("InferSent", "", ".18 .63 .30 .17 .78"),
        ("USE", "", ".04 .33 .09 .21 .54"),
        ("ELMo", "", ".17 .54 .11 .24 .73"),
        ("BERT, fine-tuned", "", ".32 .74 .61 .32 .82"),
    ]),
    ("Table 9: ellipsis and SICK", "elldis ellsim sick", [
        ("additive", "additive", ".31 .67 .71"),
        ("Kronecker", "kronecker", ".30 .52 .58"),
        ("Relational", RELATIONAL, ".37 .65 .44"),
        ("argument maps", TWO_MAPS, ".56 .76 .70"),
        ("InferSent", "", ".34 .80 .74"),
        ("USE", "", ".27 .68 .76"),
        ("BERT, fine-tuned", "", ".65 .79 .76"),
    ]),
]  # fmt: skip


@click.command()
@data_dir
@click.option("--lexicon", "folder", type=Path, required=True)
def main(data_dir: Path, folder: Path) -> None:
    """Print cells of: one fixed setting / the best on the test set, as in the paper (published)."""
    lexicon = Lexicon.open(folder)

    dataset = cache(partial(parsed_dataset, folder=data_dir / "eval"))

    def cell(name: str, scorers: list[Scorer], published: str) -> str:
        data = dataset(name)
        parts = (data.scored_part(scorer.score(data.pairs).scores) for scorer in scorers)
        rhos = [statistic("spearman", *part).value for part in parts if len(part[1]) > 2]
        return f"{rhos[0]:.2f} / {max(rhos):.2f} ({published})" if rhos else f"({published})"

    for number, (title, names, rows) in enumerate(TABLES):
        lines = [["", *names.split()]]
        for label, choices, figures in rows:
            scorers = list((_models if number > 1 else _tensors)(choices.split(), lexicon))
            pairs = zip(names.split(), figures.split(), strict=True)
            lines.append([label, *(cell(name, scorers, figure) for name, figure in pairs)])
        click.echo(f"{title}\n{aligned(lines)}")


def _tensors(choices: list[str], lexicon: Lexicon) -> Iterator[Scorer]:
    for choice in choices:
        tables = choice.split("+")
        for alpha in ALPHAS[: None if tables[1:] else 1]:
            yield TensorScorer(choice, lexicon, tables, "late", alpha)
        if tables[1:]:
            yield TensorScorer(choice, lexicon, tables, "middle")


def _models(choices: list[str], lexicon: Lexicon) -> Iterator[Scorer]:
    for name in choices:
        has_alpha = "alpha" in load_model(name).params
        for params in [{"alpha": alpha} for alpha in ALPHAS] if has_alpha else [{}]:
            yield ModelScorer(Composer(load_model(name, params), lexicon))


if __name__ == "__main__":
    main()
