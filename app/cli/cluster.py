"""twoclocks cluster"""

from enum import StrEnum
from typing import Annotated

import typer

from algorithms.api import InputError
from app.pool import MAX_WORKERS, check_workers, cores
from app.pool.cluster.addresses import read_address, require
from app.pool.cluster.key import key_path, make_key


class Role(StrEnum):
    key = "key"
    scheduler = "scheduler"
    workers = "workers"


def command(
    part: Annotated[Role, typer.Argument(help="Make the key, be the scheduler, or do its work.")],
    address: Annotated[
        str | None, typer.Argument(help="The scheduler's address.", metavar="[tls://HOST:PORT]")
    ] = None,
    workers: Annotated[int | None, typer.Option(help="How many workers; one a core.")] = None,
    host: Annotated[
        str | None,
        typer.Option(help="Where workers listen; if not given, the address facing the scheduler."),
    ] = None,
) -> None:
    """Share work between machines that hold the same key."""
    if part != Role.workers and (workers is not None or host):
        raise InputError("--workers and --host go with: twoclocks cluster workers")
    if part == Role.key:
        if address:
            raise InputError(f"A key takes no address or name. Its place is {key_path()}.")
        _make_key()
        return
    scheduler = read_address(address or "")
    if scheduler.scheme == "tcp":
        raise InputError("With tcp://, anyone could run code here. Write tls:// instead.")
    scheduler = scheduler._replace(scheme="tls")
    require("distributed")
    from app.pool.cluster import servers

    if part == Role.scheduler:
        servers.serve_scheduler(scheduler)
    else:
        count = min(cores(), MAX_WORKERS) if workers is None else workers
        check_workers(count)
        servers.serve_workers(scheduler, count, host)


def _make_key() -> None:
    if key_path().exists():
        print(f"There is a key already, and it is kept: {key_path()}")
    else:
        require("cryptography")
        make_key()
        print(f"Made {key_path()}")
    print("Copy it to that place on each machine. Whoever holds it can run code on all of them.")
