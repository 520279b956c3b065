"""Work that runs ahead on spare threads."""

import threading
import time

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from ccgcomp import Composer
from ccgcomp.support import kernels
from ccgcomp.support.devices import one_blas_thread


@pytest.fixture
def threads(monkeypatch):
    monkeypatch.setattr(kernels, "most_threads", lambda: 3)


def test_each_task_runs_once_and_results_keep_their_order(threads):
    runs = []

    def task(number):
        return lambda: (time.sleep(number % 3 / 500), runs.append(number), number)[-1]

    assert list(kernels.ahead(map(task, range(40)))) == sorted(runs) == list(range(40))


def test_a_tasks_error_is_raised(threads):
    with pytest.raises(ZeroDivisionError):
        list(kernels.ahead([lambda: 1, lambda: 1 / 0, lambda: 2]))


def test_threads_change_no_vector_and_do_not_outlive_the_call(monkeypatch):
    texts = [f"The {n} old dogs chased a cat. It ran, and Anna did too." for n in range(400)]
    texts[7] = "dogs chase|N cats"
    composer, before = Composer.load(), set(threading.enumerate())
    monkeypatch.setattr(kernels, "most_threads", lambda: 1)
    alone = composer.encode(texts, batch_size=30)
    monkeypatch.setattr(kernels, "most_threads", lambda: 3)
    np.testing.assert_allclose(composer.encode(texts), alone, atol=1e-5)
    assert set(threading.enumerate()) <= before


def test_numpys_threads_are_given_back():
    def counts():
        return [e["num_threads"] for e in threadpool_info() if "numpy" in e["filepath"]]

    with threadpool_limits(2, "blas"):
        before = counts()
        with one_blas_thread(), one_blas_thread():
            assert counts() == [1] * len(before)
        assert counts() == before
