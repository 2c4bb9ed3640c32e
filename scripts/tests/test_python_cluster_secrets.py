"""Secrets on Dask's network and disks. Addresses off loopback are only ever data here."""

import os
import signal
from types import SimpleNamespace

import pytest
from distributed import Client, LocalCluster, Security, wait

from pqaccel import Accelerator, _network, _worker
from pqaccel.cluster import Cluster

SEED = b"SEED" * 8
OPEN = "tcp://192.0.2.1:8786"


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


@pytest.fixture(scope="module")
def client(scratch):
    security = Security.temporary()
    local = LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tls://",
        host="127.0.0.1",
        security=security,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=str(scratch),
    )
    with local, Client(local, security=security) as client:
        yield client


@pytest.mark.parametrize(
    "address",
    ["tcp://127.0.0.1:1", "tcp://[::1]:1", "localhost:1", "tls://192.0.2.1:1", "inproc://a/1/2"],
)
def test_private_addresses(address):
    _network.require_private([address])


@pytest.mark.parametrize(
    "host",
    ["192.0.2.1", "0.0.0.0", "[::]", "", "127.0.0.1.example", "localhost.example", "tls", "[bad"],
)
@pytest.mark.parametrize("protocol", ["tcp://", "ws://", "ucx://", ""])
def test_one_open_address_is_refused_with_the_remedy(protocol, host):
    with pytest.raises(ValueError, match="in the clear.*--protocol tls"):
        _network.require_private(["tls://127.0.0.1:1", f"{protocol}{host}:1"])


def test_every_listener_and_worker_counts():
    listeners = [SimpleNamespace(listen_address="listener")]
    scheduler = SimpleNamespace(address="own", listeners=listeners, workers={"worker": None})
    assert _network.cluster_addresses(scheduler) == ["own", "listener", "worker"]


def test_tls_carries_secret_work(client, monkeypatch):
    addresses = client.run_on_scheduler(_network.cluster_addresses)
    assert len(addresses) == 3 and all(x.startswith("tls://127.0.0.1:") for x in addresses)
    # With no credit for being on loopback, TLS alone must admit it.
    nowhere = SimpleNamespace(ip_address=lambda host: SimpleNamespace(is_loopback=False))
    monkeypatch.setattr(_network, "ipaddress", nowhere)
    with Cluster(client, "cpu", seed=SEED) as cluster:
        assert cluster.keygen("ml-kem-512", 3) == Accelerator("cpu", seed=SEED).keygen(
            "ml-kem-512", 3
        )


def test_an_open_cluster_gets_public_work_alone(client, monkeypatch):
    cpu = Accelerator("cpu")
    (public, secret), kem = cpu.keygen("ml-dsa-44"), cpu.keygen("ml-kem-512")
    signatures = cpu.sign(secret, [b""])
    sent, submit = [], client.submit
    monkeypatch.setattr(client, "run_on_scheduler", lambda function: [OPEN])
    monkeypatch.setattr(client, "submit", lambda *a, **k: sent.append(a[1]) or submit(*a, **k))
    with Cluster(client, "cpu", seed=SEED) as seeded, Cluster(client, "cpu") as unseeded:
        for call in (
            lambda: unseeded.keygen("ml-kem-512"),
            lambda: unseeded.sign(secret, [b""]),
            lambda: unseeded.verify(secret, [b""], signatures),
            lambda: unseeded.encaps(kem.public_key),
            lambda: unseeded.decaps(kem.secret_key, [bytes(768)]),
            lambda: seeded.histogram(10, sigma=3),
        ):
            with pytest.raises(ValueError, match=OPEN):
                call()
        assert not sent
        assert seeded.verify(public, [b""], signatures).all()
        assert unseeded.histogram(10, sigma=3)[1].sum() == 10
    assert sent and all(call.seed != SEED for call in sent)


def test_an_open_worker_that_joins_later_does_no_secret_work(client, monkeypatch):
    monkeypatch.setattr(_worker, "addresses_of", lambda worker: [OPEN])
    with Cluster(client, "cpu") as cluster, pytest.raises(ValueError, match=OPEN):
        cluster.keygen("ml-kem-512")


def test_a_spilled_result_shows_no_secret(client, scratch, monkeypatch):
    spilled, submit = [], client.submit

    def spill(dask_worker):
        while dask_worker.data.fast:
            assert dask_worker.data.evict() >= 0

    def spilling_submit(*arguments, **options):
        wait(future := submit(*arguments, **options))
        client.run(spill)
        spilled.extend(path.read_bytes() for path in scratch.glob("**/storage/*"))
        return future

    monkeypatch.setattr(client, "submit", spilling_submit)
    with Cluster(client, "cpu", seed=SEED) as cluster:
        public, secret = cluster.keygen("ml-kem-512")
        (shared,) = cluster.encaps(public).shared_secrets
    disk = b"".join(spilled)
    assert b"Outcome" in disk and not any(x in disk for x in (SEED, shared, secret.raw()[:32]))
    client.submit(lambda: [bytes(shared)])  # the control: an ordinary result is there to read
    assert shared in b"".join(spilled)


def test_a_forked_cluster_is_refused_and_does_not_hang(client):
    with Cluster(client, "cpu", seed=SEED) as cluster:
        if (child := os.fork()) == 0:
            signal.alarm(20)
            try:
                with cluster:
                    cluster.keygen("ml-kem-512")
            except ValueError as error:
                os._exit(0 if "fork" in str(error) else 1)
            finally:
                os._exit(1)
        assert os.waitpid(child, 0)[1] == 0
