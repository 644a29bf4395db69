#!/usr/bin/env bash
# Usage: release/type-check.sh TARGET...
#
# Type-checks the program for other systems. One that rustup cannot fetch is skipped, and that is said.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=${CARGO_TARGET_DIR:-$PWD/target}/type-check
mkdir -p "$tools"

# Nothing is linked, so the dependencies' C code is not compiled: this stands in for the compiler and
# the archiver, and makes the empty library that their build scripts look for.
cat >"$tools/no-cc" <<'END'
#!/bin/sh
for word; do case $word in *.a) : >"${word#-out:}" ;; esac; done
END
chmod +x "$tools/no-cc"

for target; do
    if ! rustup --quiet target add "$target"; then
        echo "skipped $target: rustup cannot fetch its standard library"
        continue
    fi
    name=${target//-/_}
    env "CC_$name=$tools/no-cc" "CXX_$name=$tools/no-cc" "AR_$name=$tools/no-cc" \
        cargo check --quiet --locked --bin tlcrs --target "$target"
    echo "checked $target"
done
