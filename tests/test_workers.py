"""Many processes, and a Dask cluster."""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import closing
from functools import partial
from itertools import count, islice
from operator import call

import numpy as np
import pytest
from distributed import LocalCluster
from toys import assert_close

from ccgcomp import CcgcompError, Composer
from ccgcomp.support.workers import WorkerDied, spread

LINES = [f"{number} tenants were sued by the landlord." for number in range(1, 12)]

only_on_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and process groups")


class _Fatal:
    """An item that kills the process which unpickles it."""

    def __reduce__(self):
        return os._exit, (1,)


def _results_around_a_fatal_item(**pool):
    items = [pickle.dumps(item) for item in (0, 1, _Fatal(), 3, 4, 5)]
    results = list(spread(partial(map, pickle.loads), [items[:2], items[2:4], items[4:]], **pool))
    assert isinstance(results.pop(2), WorkerDied)
    return results


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    scheduler = {"allowed_failures": 0}
    with LocalCluster(
        n_workers=1, threads_per_worker=2, scheduler_kwargs=scheduler, **options
    ) as own:
        yield own.scheduler_address


def test_workers_give_one_processs_results_in_order(monkeypatch):
    monkeypatch.setattr("ccgcomp.composer._WORTH_WORKERS", 2)
    composer = Composer.load()
    assert_close(composer.encode(LINES, batch_size=2, workers=2), composer.encode(LINES))
    texts = [*LINES[:3], "", *LINES[3:]]
    results = list(composer.pipe(texts, batch_size=2, workers=2, return_errors=True))
    assert isinstance(results.pop(3), CcgcompError)
    assert [each.relations for each in results] == [each.relations for each in composer.pipe(LINES)]


def test_workers_read_only_a_few_batches_ahead():
    numbers = count()
    with closing(spread(list, ([number] for number in numbers), workers=2)) as results:
        assert list(islice(results, 3)) == [0, 1, 2]
    assert next(numbers) < 10


def test_workers_start_only_for_enough_batches():
    work = partial(map, call)
    assert set(spread(work, [[os.getpid]] * 3, workers=2, least=4)) == {os.getpid()}
    assert os.getpid() not in set(spread(work, [[os.getpid]] * 4, workers=2, least=4))


def test_every_core_means_those_that_the_process_may_use(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert list(spread(lambda _: [os.getpid()], [[0], [1]], workers=-1)) == [os.getpid()] * 2


def test_a_dead_worker_loses_no_other_item():
    assert _results_around_a_fatal_item(workers=2) == [0, 1, 3, 4, 5]


@only_on_posix
@pytest.mark.parametrize("fork", [False, True])
@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_workers_end_with_their_parent_and_not_with_their_batches(stop, fork):
    script = (
        "import functools, signal, time\nfrom ccgcomp.support.workers import spread\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # a background job ignores it
        f"for _ in spread(functools.partial(map, time.sleep), [[0], *[[500]] * 9], 2, fork={fork}):\n"
        "    print('started', flush=True)"
    )
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as parent:
        assert parent.stdout.readline() == b"started\n"
        os.killpg(parent.pid, signal.SIGINT) if stop == "ctrl-c" else parent.kill()
        # The output ends only when every process that holds it has gone.
        assert parent.communicate(timeout=100)[0] == b""


def test_ctrl_c_never_interrupts_the_handing_over_of_a_batch():
    script = (
        "import loky, signal\nfrom ccgcomp.support.workers import spread\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "usual = loky.ProcessPoolExecutor.submit\n"
        "def submit(*task):\n"
        "    signal.raise_signal(signal.SIGINT); future = usual(*task); print('sent'); return future\n"
        "loky.ProcessPoolExecutor.submit = submit\n"
        "try: list(spread(sorted, [[1], [2]], 2))\n"
        "except KeyboardInterrupt: print('stopped')"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=100)
    assert printed.split() == ["sent", "stopped"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks workers")
def test_a_dead_fork_loses_no_other_item():
    script = (
        "import os\nfrom ccgcomp.support.workers import spread\n"  # only a fork can find `work`
        "def work(batch): return [os._exit(1) if item == 2 else item for item in batch]\n"
        "for result in spread(work, [[0, 1], [2, 3], [4, 5]], workers=2, fork=True):\n"
        "    print(result if isinstance(result, int) else type(result).__name__)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=180)
    assert printed.split() == ["0", "1", "WorkerDied", "3", "4", "5"]


def test_closing_one_stream_loses_nothing_of_another():
    first, second = (spread(list, ([n] for n in range(9)), workers=2) for _ in range(2))
    assert (next(first), next(second)) == (0, 0)
    first.close()
    assert list(second) == list(range(1, 9))


def test_a_commands_workers_give_one_processs_rows(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("ccgcomp.compiler.batches._TEXTS", 2)
    (source := tmp_path / "lines.txt").write_text("\n".join(LINES))
    cli("compose", "--input", source, "--output", tmp_path / "rows.npy", "--workers", "2")
    assert_close(np.load(tmp_path / "rows.npy"), Composer.load().encode(LINES))


def test_a_dead_worker_of_a_cluster_loses_no_other_item(cluster):
    assert _results_around_a_fatal_item(cluster=cluster) == [0, 1, 3, 4, 5]


def test_a_cluster_gives_one_processs_rows(cli, cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("ccgcomp.compiler.batches._TEXTS", 2)
    source = tmp_path / "lines.txt"
    source.write_text("\n".join([*LINES[:5], "x" * 3000, *LINES[5:]]))
    alone = cli("compose", "--input", source, "--output", tmp_path / "alone.npy")
    shared = cli(
        "compose", "--input", source, "--output", tmp_path / "shared.npy", "--cluster", cluster
    )
    assert (shared.exit_code, shared.stderr) == (alone.exit_code, alone.stderr)
    rows = np.load(tmp_path / "shared.npy")
    np.testing.assert_allclose(rows, np.load(tmp_path / "alone.npy"), atol=1e-5)
    assert_close(np.delete(rows, 5, 0), Composer.load().encode(LINES))


@pytest.mark.parametrize("pool", [{"workers": 0}, {"workers": 2, "cluster": "tcp://127.0.0.1:1"}])
def test_impossible_pools_are_refused_before_any_is_made(pool):
    with pytest.raises(CcgcompError, match="workers"):
        list(spread(list, [[1]], **pool))
