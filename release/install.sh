#!/bin/sh
# Usage: release/install.sh RELEASE FOLDER [SHA256]
#
# Puts this machine's tlcrs in FOLDER. RELEASE is the address or the folder of a release's files. The
# archive must have the checksum SHA256 or, without that, the one in the release's SHA256SUMS.
set -eu

fail() {
    echo "error: $*" >&2
    exit 1
}

[ $# -ge 2 ] || fail "usage: install.sh RELEASE FOLDER [SHA256]"
release=$1 folder=$2 expected=${3:-}

case $(uname -m) in
    x86_64 | amd64) processor=x86_64 ;;
    aarch64 | arm64) processor=aarch64 ;;
    *) fail "there is no release for the processor $(uname -m)" ;;
esac
program=tlcrs
case $(uname -s) in
    Linux) target=$processor-unknown-linux-gnu ;;
    Darwin) target=$processor-apple-darwin ;;
    MINGW* | MSYS* | CYGWIN*) target=x86_64-pc-windows-msvc program=tlcrs.exe ;;
    *) fail "there is no release for $(uname -s)" ;;
esac
archive=tlcrs-$target.tar.gz

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fetch() {
    case $release in
        *://*) curl --fail --silent --show-error --location --retry 3 --output "$scratch/$1" "$release/$1" ;;
        *) cp "$release/$1" "$scratch/$1" ;;
    esac || fail "cannot fetch $1 from $release"
}

fetch "$archive"
if [ -z "$expected" ]; then
    fetch SHA256SUMS
    expected=$(tr -d '*\r' <"$scratch/SHA256SUMS" | awk -v name="$archive" '$2 == name { print $1 }')
    [ -n "$expected" ] || fail "SHA256SUMS has no line for $archive"
fi
actual=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$scratch/$archive" | cut -d ' ' -f 1)
[ "$actual" = "$(echo "$expected" | tr A-F a-f)" ] ||
    fail "$archive has the checksum $actual and not $expected, so it is not installed"

(cd "$scratch" && tar -xzf "$archive" "$program")
mkdir -p "$folder"
mv -f "$scratch/$program" "$folder/$program"
"$folder/$program" --version
