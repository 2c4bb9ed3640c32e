#!/usr/bin/env bash
# Installs the system packages of one group that are missing, and says which.
# Usage: install-packages.sh build|test|lint|fuzz|rtl|bench
set -euo pipefail

# The benchmark's peers, whose headers clang-tidy needs too.
peers=(libflint-dev libntl-dev)

case "${1:-}" in
  build)
    packages=(g++ cmake ninja-build pkg-config python3 python3-venv python3-dev libssl-dev
      libcli11-dev libsimdjson-dev libboost-context-dev libmpfr-dev libfmt-dev libutf8proc-dev
      uuid-dev opencl-c-headers)
    # A card's owner keeps the XRT that AMD's installer put there.
    if [[ -z "${XILINX_XRT:-}" && ! -d /opt/xilinx/xrt ]]; then packages+=(libxrt1 libxrt-dev); fi
    ;;
  test) packages=(clang-16 libclang1-16 libgtest-dev librapidcheck-dev valgrind strace tcl time openssl) ;;
  lint) packages=(git clang-format-16 clang-tidy-16 libclang-rt-16-dev shellcheck "${peers[@]}") ;;
  fuzz) packages=(clang-16 libclang-rt-16-dev) ;;
  rtl) packages=(verilator yosys clang-16) ;;
  bench)
    packages=("${peers[@]}" time)
    # Debian 12's plain cargo is too old for the Rust peers.
    command -v cargo > /dev/null || packages+=(cargo-web)
    ;;
  *) echo "usage: $0 build|test|lint|fuzz|rtl|bench" >&2; exit 2 ;;
esac

if ! command -v apt-get > /dev/null; then
  echo "There is no apt here, so install what is missing of these yourself (Debian's names):"
  echo "  ${packages[*]}"
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  status=$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2> /dev/null || true)
  [[ "$status" == installed ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=()
if ((EUID != 0)); then
  if ! command -v sudo > /dev/null; then
    echo "Packages are missing, and there is no sudo. As root, run:" >&2
    echo "  apt-get install ${missing[*]}" >&2
    exit 1
  fi
  as_root=(sudo)
fi

echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
"${as_root[@]}" apt-get update -qq || echo "apt-get update failed; trying the lists at hand" >&2

# Not every distribution packages XRT; the CPU backend and C simulation do without it.
offered=()
for package in "${missing[@]}"; do
  if apt-cache show "$package" > /dev/null 2>&1; then
    offered+=("$package")
  else
    echo "This distribution has no $package; going on without it" >&2
  fi
done
((${#offered[@]})) || exit 0
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -qq --no-install-recommends "${offered[@]}" > /dev/null
