"""Parsers that threads share, and that are forked after use."""

import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ccgcomp.parsers import load_parser


def batch(number, size):
    """Return texts whose words no other batch has."""
    return [f"The zork{number}x{i} chased {i} well-fed blip{number}y{i}s." for i in range(size)]


@pytest.fixture(params=["builtin", "spacy"])
def parser(request):
    if request.param == "spacy":
        request.getfixturevalue("spacy_pipeline")
    return load_parser(request.param)


def test_threads_get_what_one_thread_gets(parser):
    batches = [batch(number, 3 + 5 * (number % 4)) for number in range(16)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(parser.parse, batches))
    finally:
        sys.setswitchinterval(interval)
    assert together == list(map(parser.parse, batches))


@pytest.mark.skipif(sys.platform != "linux", reason="processes are forked only on Linux")
def test_a_fork_parses_while_its_parent_does(parser):
    texts = batch(99, 250)
    expected = parser.parse(texts)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(parser.parse(texts) != expected), daemon=True
    )
    with ThreadPoolExecutor(1) as pool:
        pool.submit(parser.parse, texts)
        child.start()
    child.join(120)
    assert child.exitcode == 0
