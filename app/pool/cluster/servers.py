"""A scheduler and workers that listen on one address, and admit only holders of the key."""

import asyncio
import ipaddress
import logging
import signal
import socket
import sys
from collections.abc import Sequence
from typing import Any

import dask
import distributed
from distributed.utils import get_ip

from algorithms.api import InputError
from app.pool.cluster.addresses import Address
from app.pool.cluster.key import key_path, security

TIMEOUT = 60  # seconds for which workers wait for their scheduler
NO_STATUS_PAGES: dict[str, list[str]] = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
}


class WithoutStatusPages:
    """Closes the port that Dask opens for its status pages, which anyone could read."""

    def start_http_server(self: Any, *_: object, **__: object) -> None:
        distributed.node.ServerNode.start_http_server(self, [], "127.0.0.1:0")
        self.http_server.stop()
        self.services.pop("dashboard")


class Scheduler(WithoutStatusPages, distributed.Scheduler):  # type: ignore[misc]
    """Dask's scheduler, without status pages."""


class Worker(WithoutStatusPages, distributed.Worker):  # type: ignore[misc]
    """Dask's worker, without status pages. Its supervisor, the nanny, restarts it if it dies."""


def serve_scheduler(address: Address) -> None:
    """Run the scheduler, until Ctrl-C."""
    host, keys = _one_interface(address.host), security()

    async def serve() -> None:
        scheduler = Scheduler(
            host=host, port=address.port, protocol="tls", security=keys, dashboard=False
        )
        try:
            await scheduler
        except (OSError, RuntimeError) as error:
            raise InputError(f"Cannot listen at {address}: {_cause(error)}.") from None
        await _until_stopped([scheduler], f"The scheduler is at {scheduler.address}.")

    _run(serve())


def serve_workers(address: Address, count: int, host: str | None) -> None:
    """Run `count` workers, until Ctrl-C or until the scheduler ends."""
    keys = security()
    if not host:  # use this machine's address that faces the scheduler
        host = get_ip(_one_interface(address.host).strip("[]"), address.port)
    host = _one_interface(host)

    async def serve() -> None:
        nannies = [
            distributed.Nanny(
                str(address),
                worker_class=Worker,
                host=host,
                security=keys,
                nthreads=1,
                memory_limit=0,
                dashboard=False,
                death_timeout=TIMEOUT,
                env={"DASK_LOGGING__DISTRIBUTED": "critical"},
                silence_logs=logging.CRITICAL,
            )
            for _ in range(count)
        ]
        try:
            await asyncio.gather(*nannies)
        except (OSError, RuntimeError) as error:
            raise InputError(
                f"Could not join the scheduler at {address}: {_cause(error)}. "
                f"Is it running, and is {key_path()} a copy of its key?"
            ) from None
        await _until_stopped(nannies, f"Working for {address}, in {count} of this machine's cores.")

    _run(serve())


def _run(serving: Any) -> None:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # our own messages explain errors
    with dask.config.set(NO_STATUS_PAGES):
        asyncio.run(serving)


async def _until_stopped(servers: Sequence[Any], announcement: str) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    print(f"{announcement} Ctrl-C stops it.", file=sys.stderr, flush=True)
    ended = asyncio.gather(*(server.finished() for server in servers))
    ended.add_done_callback(lambda _: stop.set())
    await stop.wait()
    await asyncio.gather(*(server.close() for server in servers))


def _one_interface(host: str) -> str:
    """A host's IP address. Refuse one that means every interface, such as 0.0.0.0."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InputError(f"There is no machine called {host!r}.") from None
    number = min((ipaddress.ip_address(each[4][0]) for each in found), key=lambda ip: ip.version)
    if number.is_unspecified:
        raise InputError(f"{host} means every interface. Give one address of the machine.")
    return f"[{number}]" if number.version == 6 else str(number)


def _cause(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    return str(getattr(error, "strerror", None) or error)[:200].rstrip(".") or "no answer"
