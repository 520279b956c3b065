"""Names that the shipped files gained after version 0.1, which an older file may have declared.

Such a file's declaration holds in the user's files, and the shipped files keep their own meaning.
"""

from ccgcomp.language.primitives import CONSTANTS
from ccgcomp.language.source import Declaration
from ccgcomp.support.resources import is_shipped

LATER_BUILT_INS = frozenset(
    {"abs", "diag", "exp", "norm", "sigmoid", "softmax", "sqrtm", "sum", "trace", *CONSTANTS}
)

# What the models of version 0.1 have gained, by the file that declares it.
_LATER_DECLARATIONS = {
    "default.ccg": "agency as_participant as_preposition as_quality as_recipient as_verb bound_to"
    " is_unknown opposed signs_of",
    "topic.ccg": "topic_map topic_vector",
    "centred-maps.ccg": "centred_prediction centring predicted_object predicted_subject"
    " prediction_length",
    "verb-itself.ccg": "object_features subject_features verb_itself verb_length verb_senses"
    " verb_surprise wants_object wants_subject",
}


def is_later(declaration: Declaration) -> bool:
    """Say whether a parameter, tensor or definition joined a shipped model after version 0.1."""
    path = declaration.span.path
    names = _LATER_DECLARATIONS.get(path.name, "").split()
    return declaration.parts[0] in names and is_shipped(path)
