#!/usr/bin/env bash
# Usage: release/type-check.sh TARGET...
#
# Type-checks the program for other systems. A target's standard library comes from rustup or from
# conda-forge. One that neither has for this compiler is skipped, and that is said.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$(rustc --version | cut -d ' ' -f 2)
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
    flags=
    if [ ! -d "$(rustc --print target-libdir --target "$target")" ] && ! rustup target add "$target" 2>/dev/null; then
        sysroot=$tools/$target-$version
        if [ ! -d "$sysroot/lib" ] &&
            ! micromamba create -qy --no-deps -p "$sysroot" -c conda-forge "rust-std-$target=$version" &>/dev/null; then
            echo "skipped $target: its standard library for Rust $version is not to be had"
            continue
        fi
        flags="--sysroot $sysroot"
    fi
    name=${target//-/_}
    env "CC_$name=$tools/no-cc" "CXX_$name=$tools/no-cc" "AR_$name=$tools/no-cc" \
        "CARGO_TARGET_$(echo "$name" | tr '[:lower:]' '[:upper:]')_RUSTFLAGS=$flags" \
        cargo check --quiet --locked --bin tlcrs --target "$target"
    echo "checked $target"
done
