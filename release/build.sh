#!/usr/bin/env bash
# Usage: release/build.sh FOLDER [TARGET]
#
# Builds tlcrs once, and puts its wheel, its archive and their checksums in FOLDER. It needs maturin
# and Python. PROFILE=dev makes a quick build, for a trial.
set -euo pipefail
mkdir -p "$1"
folder=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
target=${2:-$(rustc --print host-tuple)}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

build=(maturin build --profile "${PROFILE:-release}" --out "$scratch" ${2:+--target "$2"})
case $target in
    # A static program needs no C library, so the builder's glibc does not limit where it runs.
    *-linux-*) build+=(--compatibility manylinux_2_17 --auditwheel skip -- -C target-feature=+crt-static) ;;
    *-windows-*) export RUSTFLAGS="-C target-feature=+crt-static" ;;
esac
"${build[@]}"

"$(command -v python3 || command -v python)" -m zipfile -e "$scratch"/*.whl "$scratch/wheel"
mkdir "$scratch/archive"
cp "$scratch"/wheel/*.data/scripts/tlcrs* LICENSE README.md "$scratch/archive"
chmod +x "$scratch"/archive/tlcrs*
(cd "$scratch/archive" && tar -czf "../tlcrs-$target.tar.gz" -- *)
cp "$scratch"/*.whl "$scratch"/*.tar.gz "$folder"

cd "$folder"
if command -v sha256sum >/dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi
"${sum[@]}" tlcrs-* >SHA256SUMS
