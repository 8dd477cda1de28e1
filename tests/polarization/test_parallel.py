import multiprocessing
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from polarization.planted import camps
from viewpoints import InvalidOptionError, ServerError, parallel
from viewpoints.graph.polarization import polarization
from viewpoints.parallel import parallel_map
from viewpoints.synthetic import debate


def meeting(folder, then):
    """A task that waits until two processes have begun one, so that both are sure to take part."""

    def task(item):
        (folder / str(os.getpid())).touch()
        deadline = time.monotonic() + 60
        while len(list(folder.iterdir())) < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
        return then(item)

    return task


def test_processes_share_the_tasks_and_results_keep_their_order(tmp_path):
    reports = []
    task = meeting(tmp_path, lambda item: (item * item, os.getpid()))
    squares, processes = zip(
        *parallel_map(task, range(9), workers=2, progress=lambda *a: reports.append(a)), strict=True
    )
    assert squares == tuple(item * item for item in range(9))
    assert len(set(processes)) == 2
    assert (reports[0], reports[-1]) == (("Working", 0, 9), ("Working", 9, 9))


def test_a_score_is_the_same_in_any_process_or_thread(tmp_path):
    score = partial(polarization, camps(1500), draws=12)
    serial = score(workers=1)
    assert parallel_map(meeting(tmp_path, lambda workers: score(workers=workers)), [1, 1], workers=2) == [serial] * 2
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda workers: score(workers=workers), [2, 2, 3])) == [serial] * 3


def test_the_work_of_a_helper_that_dies_is_done_again(tmp_path):
    parent = os.getpid()
    task = meeting(tmp_path, lambda item: item if os.getpid() == parent else os._exit(1))
    assert parallel_map(task, range(5), workers=2) == [0, 1, 2, 3, 4]
    assert parallel_map(abs, [-1, -2], workers=2) == [1, 2]


def test_an_error_in_a_task_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        parallel_map(lambda item: 1 / item, [1, 2, 0, 3], workers=2)


@pytest.mark.parametrize("estimate", [{"seconds": 0.1}, {"task_bytes": 2 * 2**30}])
def test_small_jobs_and_memory_hungry_ones_start_no_process(estimate, monkeypatch):
    monkeypatch.delenv("VIEWPOINTS_WORKERS", raising=False)
    parallel._pool.cache_clear()
    before = set(multiprocessing.active_children())
    assert parallel_map(abs, [-1, -2], **estimate) == [1, 2]
    assert set(multiprocessing.active_children()) <= before


def test_a_bad_number_of_workers_is_refused(monkeypatch):
    monkeypatch.setenv("VIEWPOINTS_WORKERS", "many")
    with pytest.raises(InvalidOptionError, match="'many'"):
        parallel_map(abs, [1])


def test_a_script_needs_no_main_guard_and_leaves_no_noise(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import time\nfrom viewpoints.parallel import parallel_map\n"
        "print(parallel_map(lambda item: time.sleep(0.2) or item, range(4), workers=2))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120, check=True)
    assert (done.stdout, done.stderr) == ("[0, 1, 2, 3]\n", "")


@pytest.fixture
def scheduler():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50, protocol="tcp"
    ) as cluster:
        yield cluster


def test_a_cluster_gives_the_same_results_although_a_worker_is_killed(scheduler, archive, name, monkeypatch, tmp_path):
    address, graph = scheduler.scheduler_address, camps(3000)
    start = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--nthreads=1", "--no-nanny"]
    start += ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0", f"--local-directory={tmp_path}"]
    workers = [subprocess.Popen(start, stderr=subprocess.DEVNULL) for _ in range(2)]

    def kill_one_part_way(stage, done, total):
        if done == 15:
            workers[0].kill()

    try:
        scheduler.wait_for_workers(2, timeout=120)
        assert polarization(graph, scheduler=address, progress=kill_one_part_way) == polarization(graph, workers=1)
        assert workers[0].wait(10)
        here, there = (archive[archive.load(each, debate(2000)).topic] for each in (name, f"{name}-there"))
        assert there.subtopics(top=3, scheduler=address).ranking == here.subtopics(top=3, workers=1).ranking
        windows = there.timeline("2d", scheduler=address).windows
        assert windows.normalized.notna().all()
        assert windows.equals(here.timeline("2d", workers=1).windows)
        monkeypatch.setenv("VIEWPOINTS_SCHEDULER", address)
        assert parallel_map(lambda item: os.getpid(), [("a", 1), "b"]) == [workers[1].pid] * 2
        with pytest.raises(ZeroDivisionError):
            parallel_map(lambda item: 1 / item, [1, 0])
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()


def test_a_cluster_without_workers_or_a_scheduler_is_reported(scheduler, monkeypatch):
    monkeypatch.setattr(parallel, "CLUSTER_TIMEOUT", 2)
    with pytest.raises(ServerError, match="has no workers"):
        parallel_map(abs, [1], scheduler=scheduler.scheduler_address)
    monkeypatch.setattr(parallel, "CLUSTER_TIMEOUT", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ServerError, match="No Dask scheduler"):
            parallel_map(abs, [1], scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
