import os
import signal

from distributed import LocalCluster

from motebench.experiment.loading import load_experiment
from motebench.runner.running import run_experiment
from motebench.runner.workers import Placement
from motebench.testbed.spec import Testbed
from support.runs import run, summary, write


def test_two_dask_workers_one_killed_give_the_summary_of_one_process(tmp_path):
    path = write(tmp_path)
    with LocalCluster(
        host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None
    ) as cluster:
        victims = [cluster.workers[0].pid]

        def kill_on_the_way(stage, done, total):
            if stage == "Measuring" and done >= 6 and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        placement = Placement(cluster=cluster.scheduler_address)
        loaded = load_experiment(str(path))
        spread = run_experiment(loaded, Testbed(), tmp_path, 0, kill_on_the_way, placement)
    assert not victims
    assert summary(spread) == summary(run(path, tmp_path))
