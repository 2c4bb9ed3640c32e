"""`make tls-demo`: nginx completes post-quantum handshakes with Go's and OpenSSL's clients."""

import subprocess
import sys
import tempfile
from pathlib import Path

from pqaccel_dev.tls import peers
from pqaccel_dev.tls.server import HYBRIDS, Answer, Nginx


def report(client: str, answer: Answer, wanted: str) -> None:
    print(f"{client}: {answer.protocol} over {answer.group}")
    if answer.group != wanted:
        raise ConnectionError(f"the group should have been {wanted}")


def main(build: Path) -> None:
    openssl = subprocess.check_output([peers.new_openssl(build), "version"], text=True)
    peers.go_client(build)
    with tempfile.TemporaryDirectory() as folder, Nginx(build, Path(folder), [*HYBRIDS]) as server:
        about = subprocess.run([server.program, "-V"], capture_output=True, text=True).stderr
        print(", ".join(line for line in about.splitlines() if line.startswith(("nginx", "built"))))
        print(f"It listens on {server.place}, with {build}/lib/ossl-modules/pqaccel.so")
        report("Go's crypto/tls", server.ask_with_go([])[0], "X25519MLKEM768")
        for group in HYBRIDS:
            report(" ".join(openssl.split()[:2]), server.ask_with_openssl([group]), group)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]).resolve())
    except (peers.Missing, OSError, RuntimeError, subprocess.SubprocessError) as error:
        sys.exit(f"error: {error}")
