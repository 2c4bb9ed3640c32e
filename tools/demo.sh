#!/usr/bin/env bash
# Makes a key, signs and verifies a batch, and has an altered message refused, all through XRT in
# software emulation and with every result compared with the model.
# Usage: demo.sh PROGRAM [OPTIONS...]
set -euo pipefail

program=$(realpath "$1")
options=(--backend sw_emu --check "${@:2}")
count=100
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Every command warns that the key is research-grade, so a message is shown only the first time.
touch shown.txt
pqaccel() {
  local status=0
  "$program" "$@" "${options[@]}" 2> said.txt || status=$?
  grep -vxFf shown.txt said.txt >&2 || true
  cat said.txt >> shown.txt
  return "$status"
}
step() { printf '  %-7s %s\n' "$@"; }

printf '\nRing-TESLA on the HLS kernels, through XRT in software emulation\n'
pqaccel keygen --scheme ring-tesla-ii -o demo
step keygen "a ring-tesla-ii key pair"

for ((i = 0; i < count; i++)); do printf '{"message":"%016x"}\n' "$i"; done > messages.jsonl
pqaccel batch sign --key demo.key --trace trace.json < messages.jsonl > signed.jsonl
step sign "$(grep -c '"signature"' signed.jsonl) of $count messages signed"

pqaccel batch verify --key demo.pub < signed.jsonl > verdicts.jsonl
step verify "$(grep -c '"valid":true' verdicts.jsonl) of $count signatures accepted"

status=0
sed -n '1s/"message":"0/"message":"f/p' signed.jsonl > altered.jsonl
pqaccel batch verify --key demo.pub < altered.jsonl > verdicts.jsonl || status=$?
if ((status != 1)); then
  echo "the altered message gave exit status $status, not 1" >&2
  exit 3
fi
step alter "$(grep -c '"valid":false' verdicts.jsonl) altered message refused"
step check "every byte from the kernels equals the software model's"
printf 'Next: %s --help\n' "$1"

# The trace has an event a line, and the table a design a line.
unit=$(sed -nE 's/.*("tid":[0-9]+,).*"name":"ring_tesla_ii_sign.*/\1/p' trace.json)
cycles=$(grep -F "$unit" trace.json | sed -nE 's/.*"cycles":([0-9]+).*/\1/p' |
  awk -v count="$count" '{ sum += $1 } END { printf "%d", sum / count }')
rate=$("$program" cores | awk '$1 == "ring-tesla-ii-sign-1" { print $NF }')
echo "Counted $cycles cycles a signature here. On long batches, a U55C projects to $rate a second."
