"""Many derivations at once: interpreted into graphs of a bounded size, and each graph executed."""

from collections.abc import Iterator, Sequence

from torch import Tensor

from ccgcomp.errors import LimitError
from ccgcomp.language.model import Model
from ccgcomp.language.types import size
from ccgcomp.lexicon.store import Lexicon
from ccgcomp.semantics.binding import check_fit
from ccgcomp.semantics.compiler import Compiler
from ccgcomp.semantics.executor import execute
from ccgcomp.semantics.vectors import Vectors
from ccgcomp.syntax.readings import Resolution
from ccgcomp.syntax.stack import deep_stack

MAX_NUMBERS = 1 << 29  # in the graph of one text
_GRAPH_NUMBERS = 1 << 25  # past which a graph is run, and a new one begun

Lacks = dict[int, list[str]]
"""By the `id` of a leaf, the tables that had no row for it."""


class Engine:
    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        check_fit(model, lexicon)
        self.model, self.lexicon, self.compiler = model, lexicon, Compiler(lexicon.dim)
        self.dim = size(model.output_space, lexicon.dim)
        if self.dim > MAX_NUMBERS:
            raise LimitError(f"a model's vectors may have at most {MAX_NUMBERS:,} dimensions")

    def run(
        self, resolutions: Sequence[Resolution]
    ) -> Iterator[tuple[Tensor, list[Lacks | LimitError]]]:
        """The rows of each graph. That of a derivation past a limit is zero, beside its error."""
        done = 0
        while done < len(resolutions):
            interpreter = Vectors(self.model, self.lexicon, self.compiler)
            graph = interpreter.graph
            zero = graph.emit(self.compiler.operations.constant(0.0, self.model.output_space))
            roots: list[int] = []
            outcomes: list[Lacks | LimitError] = []
            with deep_stack():
                while done < len(resolutions) and (not roots or graph.numbers < _GRAPH_NUMBERS):
                    root, outcome = _interpret(interpreter, resolutions[done])
                    roots.append(zero if root is None else root)
                    outcomes.append(outcome)
                    done += 1
            yield execute(graph, roots, self.lexicon), outcomes


def _interpret(
    interpreter: Vectors, resolution: Resolution
) -> tuple[int | None, Lacks | LimitError]:
    before = interpreter.graph.numbers
    try:
        root = interpreter.root(resolution)
    except LimitError as error:
        return None, error
    if interpreter.graph.numbers - before > MAX_NUMBERS:
        return None, LimitError(f"a text may take at most {MAX_NUMBERS:,} numbers to compose")
    return root, {leaf: lacks for leaf, use in interpreter.uses.items() if (lacks := use.lacks)}
