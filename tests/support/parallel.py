"""Runs the tests in forked workers, one for each core. Each takes the next test when it is free."""

import multiprocessing
from multiprocessing.connection import wait

from _pytest.runner import runtestprotocol


def run_all(session, jobs):
    config, context = session.config, multiprocessing.get_context("fork")
    config._tmp_path_factory.getbasetemp()  # so that all the workers have the same one
    taken, pipes, workers, reported = context.Value("i", 0), [], [], set()
    for _ in range(jobs):
        ours, theirs = context.Pipe(duplex=False)
        workers.append(context.Process(target=_work, args=(session, taken, theirs)))
        workers[-1].start()
        theirs.close()
        pipes.append(ours)
    try:
        while pipes and not session.shouldfail:
            for pipe in wait(pipes):
                try:
                    records = pipe.recv()
                except EOFError:
                    pipes.remove(pipe)
                    continue
                for data in records:
                    report = config.hook.pytest_report_from_serializable(config=config, data=data)
                    reported.add(report.nodeid)
                    config.hook.pytest_runtest_logreport(report=report)
    finally:
        for worker in workers:
            worker.terminate()
            worker.join()
    if lost := [item.nodeid for item in session.items if item.nodeid not in reported]:
        raise session.Failed(session.shouldfail or f"a worker died, and {lost[0]} never ended")


def _work(session, taken, pipe):
    def following():
        with taken.get_lock():
            taken.value += 1
            return next(iter(session.items[taken.value - 1 : taken.value]), None)

    config = session.config
    capture = config.pluginmanager.getplugin("capturemanager")
    capture.stop_global_capturing()  # its files would be shared with the other workers
    capture.start_global_capturing()
    upcoming = following()
    while item := upcoming:
        upcoming = following()
        reports = runtestprotocol(item, log=False, nextitem=upcoming)
        pipe.send(
            [config.hook.pytest_report_to_serializable(config=config, report=r) for r in reports]
        )
