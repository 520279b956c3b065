"""The analyses of the texts that `compare`'s models are fitted to."""

from collections.abc import Iterable
from typing import Self

from ccgcomp.comparison import agreement as agreement_file
from ccgcomp.comparison.agreement import Agreement
from ccgcomp.comparison.analysis import Analysis
from ccgcomp.comparison.comparer import shipped_folder
from ccgcomp.comparison.evidence import Evidence
from ccgcomp.comparison.vectors import WordVectors
from ccgcomp.composer import Composer
from ccgcomp.errors import CcgcompError
from ccgcomp.support.progress import progress
from ccgcomp.training.recipes import Job


class Analyses:
    """Analyses each text once. One that cannot be composed is left out."""

    def __init__(self, composer: Composer, agreement: Agreement) -> None:
        self.composer, self.agreement = composer, agreement
        self._vectors = WordVectors(composer.lexicon)
        self.known: dict[str, Analysis] = {}

    @classmethod
    def of(cls, job: Job) -> Self:
        """Analyse by the table of agreement in a job's output folder, or else the shipped one."""
        is_new = (job.output / agreement_file.FILE).is_file()
        agreement = Agreement.open(job.output if is_new else shipped_folder())
        return cls(Composer.load(lexicon=job.lexicon, device="cpu"), agreement)

    def __call__(self, texts: Iterable[str]) -> dict[str, Analysis]:
        new = [text for text in dict.fromkeys(texts) if text not in self.known]
        results = self.composer.pipe(new, return_errors=True)
        for result in progress(results, total=len(new), desc="analysing", delay=2):
            if not isinstance(result, CcgcompError):
                self.known[result.text] = Analysis(result, self._vectors, self.agreement)
        return self.known

    def evidence(self, first: str, second: str) -> Evidence:
        return Evidence(self.known[first], self.known[second], self.agreement)
