"""The commands of docs/cluster.md, which start a real scheduler and workers on loopback."""

import asyncio
import json
import os
import re
import shlex
import socket
import ssl
import stat
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

from algorithms.api import InputError
from app.experiments.design import Question
from app.experiments.running import Experiment
from app.pool import Pool, make_pool
from app.pool.cluster import key
from app.pool.cluster import pool as cluster
from app.run import Budget, Run, run_to
from app.spec import make_spec
from app.versions import versions

distributed = pytest.importorskip("distributed")

ROOT = Path(__file__).parents[4]
ASK = "count = self.settings.population"


def free_port(wanted=0):
    with socket.socket() as probe:
        try:
            probe.bind(("127.0.0.1", wanted))
        except OSError:
            probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def manual_commands():
    """As they are typed, except for the port where something else has that."""
    page = (ROOT / "docs/cluster.md").read_text(encoding="utf-8")
    typed = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).replace("\\\n", "")
    lines = typed.replace(":8786", f":{free_port(8786)}").splitlines()
    assert all(line.startswith("twoclocks ") for line in lines if line)
    return [shlex.split(line)[1:] for line in lines if line]


def family(process):
    return [process, *process.children(recursive=True)]


def start(stack, words):
    """Start a server, and wait until it says that it is serving."""
    process = psutil.Popen(
        [sys.executable, "-m", "app.main", *words], cwd=ROOT, stderr=subprocess.PIPE, text=True
    )

    def end():
        with suppress(psutil.NoSuchProcess):
            for member in family(process):
                member.kill()
        process.communicate()

    stack.callback(end)
    said = ""
    while "Ctrl-C stops it" not in said:
        line = process.stderr.readline()
        assert line, said
        said += line
    return process


def listening(process):
    sockets = [each for member in family(process) for each in member.net_connections("inet")]
    return [each.laddr for each in sockets if each.status in ("LISTEN", "NONE")]


def answers(port, scheme, context=None):
    """Whether one of our ports greets a caller."""

    async def ask():
        address = f"{scheme}://127.0.0.1:{port}"
        connector = distributed.comm.registry.get_backend(scheme).get_connector()
        comm = await connector.connect(address.partition("://")[2], ssl_context=context)
        try:
            return bool(await comm.read())  # a server that admits us sends its greeting
        finally:
            comm.abort()

    async def ask_briefly():
        return await asyncio.wait_for(ask(), 100 if context else 0.2)

    try:
        return asyncio.run(ask_briefly())
    except (OSError, distributed.comm.core.FatalCommClosedError):
        return False


def trusting(key_file=None):
    """A stranger who accepts any server, so that only the server's own check can refuse them."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if key_file:
        context.load_cert_chain(key_file)
    return context


def test_the_manuals_cluster(tmp_path, plug, twoclocks, monkeypatch):
    """One test, since starting Dask takes most of its time."""
    make_key, be_scheduler, be_workers, compare, run = manual_commands()
    address = be_scheduler[-1]
    assert twoclocks("", *make_key)[0] == 0
    with ExitStack() as stack:
        scheduler = start(stack, be_scheduler)
        with monkeypatch.context() as patch, pytest.raises(InputError, match="has no workers"):
            patch.setattr(cluster, "TIMEOUT", 2.0)
            make_pool(1, address)
        workers = start(stack, be_workers)

        ports = [*listening(scheduler), *listening(workers)]
        assert [host for host, _ in ports] == ["127.0.0.1"] * 5  # two nannies and their workers
        check_that_strangers_are_refused(address, ports, tmp_path, twoclocks, monkeypatch)

        monkeypatch.setattr(cluster, "TIMEOUT", 100.0)  # the machine may be busy
        there, here = twoclocks("", *compare), twoclocks("", *compare[:-2], "--workers", 1)
        assert there[:2] == here[:2] and there[0] == 0
        status, out, _ = twoclocks("", *run, "--json")
        alone = run_to(Run(make_spec("walker", "ga", 0, {"world.seconds": 2})), Budget(96))
        assert status == 0 and json.loads(out)["history"] == alone.summary()["history"]

        pool = stack.enter_context(make_pool(1, address.removeprefix("tls://")))
        assert pool.size == 2
        check_versions_must_match(pool, address, monkeypatch)
        check_a_plug_in_cannot_end_a_worker(pool, plug)
        check_a_killed_workers_runs_go_to_the_other(pool, tmp_path)

        monkeypatch.setattr(cluster, "TIMEOUT", 1.0)
        with pytest.raises(InputError, match="failed"):
            for _ in pool.results(time.sleep, [(0.1,)] * 50):
                with suppress(psutil.NoSuchProcess):
                    scheduler.kill()


def check_that_strangers_are_refused(address, ports, tmp_path, twoclocks, monkeypatch):
    from app.pool.cluster import servers

    ours = key.key_path()
    with monkeypatch.context() as patch:
        patch.setenv("TWOCLOCKS_HOME", str(tmp_path / "stranger"))
        patch.setattr(cluster, "TIMEOUT", 0.5)
        patch.setattr(servers, "TIMEOUT", 0.5)
        compare = "compare --world xor --algorithms ga --cluster"
        for command in (compare, "cluster workers --workers 1"):
            status, _, error = twoclocks(command, address)
            assert status == 2 and "There is no cluster key" in error
        assert twoclocks(compare, address.replace("tls", "tcp"))[0] == 2
        key.make_key()
        for command in (compare, "cluster workers --workers 1"):
            status, _, error = twoclocks(command, address)
            assert status == 2 and "key" in error
        for _, port in ports:
            assert answers(port, "tls", trusting(ours))
            assert not answers(port, "tls", trusting(key.key_path()))
            assert not answers(port, "tls", trusting())
            assert not answers(port, "tcp")


def check_versions_must_match(pool, address, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(versions(), "pymunk", "0.1")
        with pytest.raises(InputError, match=r"has pymunk 0\.1, but the worker tls"):
            make_pool(1, address)
        with pytest.raises(InputError, match="but a worker has"):  # as if it joined late
            pool.map(abs, [(1,)])


def check_a_plug_in_cannot_end_a_worker(pool, plug):
    before = pool.client.run(os.getpid)
    plug("optimiser", (ASK, "import os; os._exit(1)"), name="leaver")
    experiment = Experiment(
        Question(world="xor", algorithms=("leaver",), seeds=1, budget=9).design()
    )
    list(experiment.run(pool))
    assert "ended its process" in experiment.outcomes[0].error and experiment.outcomes[1].measure
    assert pool.client.run(os.getpid) == before


def check_a_killed_workers_runs_go_to_the_other(pool, tmp_path):
    design = Question(world="landscape", algorithms=("ga",), seeds=10, budget=500).design()
    here, there = Experiment(design, tmp_path / "a"), Experiment(design, tmp_path / "b")
    list(here.run(Pool()))
    victim = psutil.Process(min(pool.client.run(os.getpid).values()))
    for count, _ in enumerate(there.run(pool)):
        if count == 2:
            victim.kill()
    for run in range(design.runs):
        ours, theirs = (each.outcomes[run].model_dump() for each in (here, there))
        assert ours | {"seconds": 0} == theirs | {"seconds": 0}


def test_a_dask_cluster_of_ones_own_needs_no_key(twoclocks, monkeypatch):
    monkeypatch.setattr(cluster, "TIMEOUT", 100.0)
    pages = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", **pages
    ) as own:
        line = "compare --world xor --algorithms ga --seeds 1 --evaluations 9 --cluster"
        for address in (own.scheduler_address, own.scheduler_address.removeprefix("tcp://")):
            status, out, error = twoclocks(line, address)
            assert status == 0 and "Genetic" in out and "asks for no key" in error


def test_the_key_is_private_and_is_never_replaced(twoclocks):
    assert str(key.key_path()) in twoclocks("cluster key")[1]
    made = key.key_path().read_bytes()
    assert os.name == "nt" or stat.S_IMODE(key.key_path().stat().st_mode) == 0o600
    assert "a key already" in twoclocks("cluster key")[1] and key.key_path().read_bytes() == made
    key.key_path().write_bytes(made[:300])
    assert "cannot be read as a cluster key" in twoclocks("cluster scheduler 127.0.0.1:0")[2]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("scheduler tls://127.0.0.1:0", "no cluster key"),
        ("scheduler tcp://127.0.0.1:0", "anyone could run code"),
        ("scheduler tls://0.0.0.0:0", "every interface"),
        ("scheduler tls://[::]:0", "every interface"),
        ("scheduler", "tls://HOST:8786"),
        ("key --workers 2", "go with"),
    ],
)
def test_a_server_that_would_be_open_is_refused(twoclocks, words, reason):
    """There is no key here, so nothing could listen even if one of these checks were lost."""
    status, _, error = twoclocks(f"cluster {words}")
    assert status == 2 and reason in error


@pytest.mark.parametrize("listens", [False, True])
def test_a_closed_or_silent_port_is_a_clear_error(twoclocks, monkeypatch, listens):
    monkeypatch.setattr(cluster, "TIMEOUT", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        status, _, error = twoclocks("compare --world xor --algorithms ga --cluster", address)
    assert status == 2 and f"No Dask scheduler answers at {address}" in error


@pytest.mark.parametrize("address", ["", "127.0.0.1", "127.0.0.1:99999", "ftp://127.0.0.1:1"])
def test_a_malformed_address_is_refused_before_any_connection(address):
    with pytest.raises(InputError, match="tls://HOST:8786"):
        make_pool(1, address)
