"""The cluster's key: one file that every machine uses to identify itself and check the others."""

import os
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from algorithms.api import InputError
from app.folders import home

LIFETIME = timedelta(days=3650)
CLOCK_ERROR = timedelta(days=2)  # a new key is dated back by this, since clocks may differ


def key_path() -> Path:
    return home("cluster-key.pem").absolute()


def make_key() -> None:
    """Write a new key, which only its owner can read. An existing key is never replaced."""
    path, contents = key_path(), _key_and_certificate()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with os.fdopen(descriptor, "wb") as file:
            file.write(contents)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def security() -> Any:
    """Dask's settings for TLS that admits only holders of the key, in both directions."""
    from distributed import Security

    path = key_path()
    if not path.is_file():
        raise InputError(
            f"There is no cluster key at {path}. Copy the cluster's key there or, for a new "
            "cluster, make one with: twoclocks cluster key"
        )
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_cert_chain(path, password="")
    except OSError:
        raise InputError(f"{path} cannot be read as a cluster key. Copy it again.") from None
    roles = ("client", "scheduler", "worker")
    files = {f"tls_{role}_{part}": str(path) for role in roles for part in ("key", "cert")}
    return Security(require_encryption=True, tls_ca_file=str(path), **files)


def _key_and_certificate() -> bytes:
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=Two Clocks cluster")
    now = datetime.now(UTC)
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - CLOCK_ERROR,
        not_valid_after=now + LIFETIME,
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
