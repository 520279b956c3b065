"""Fixtures for the whole suite."""

import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def require(present, reason):
    """Skip for want of data or a pipeline, except in CI, where everything must run."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    require(folder.is_dir(), "the corpora and benchmarks in ../shared/data are absent")
    return folder


@pytest.fixture(scope="session")
def spacy_pipeline():
    require(find_spec("en_core_web_sm"), "spaCy's en_core_web_sm is not installed")
    return "en_core_web_sm"


@pytest.fixture(scope="session")
def lambeq():
    require(find_spec("lambeq"), "lambeq is not installed")
    return import_module("lambeq")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CCGCOMP_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def cli():
    """Runs the command line in this process; an exception that would be a traceback is raised."""
    from click.testing import CliRunner

    from ccgcomp.cli import main

    def run(*args, stdin=None):
        return CliRunner().invoke(main, list(map(str, args)), stdin, catch_exceptions=False)

    return run


@pytest.fixture
def encoder(tmp_path):
    """Saves a sentence encoder that counts these words, and gives its folder."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import BoW

    def save(words):
        SentenceTransformer(modules=[BoW(words)]).save(
            str(tmp_path / "bag"), create_model_card=False
        )
        return str(tmp_path / "bag")

    return save
