#!/usr/bin/env bash
# The body of action.yml, whose inputs are in the variables INPUT_*.
set -euo pipefail
here=$(dirname "$0")

release=${INPUT_RELEASE:-}
if [ -z "$release" ]; then
    # By default the program is of the same version as this script, however the Action was pinned.
    version=${INPUT_VERSION:-$(sed -n 's/^version = "\(.*\)".*/\1/p' "$here/../Cargo.toml")}
    releases=${GITHUB_SERVER_URL:?}/${ACTION_REPOSITORY:?a copy of the Action needs the input \"release\"}/releases
    if [ "$version" = latest ]; then release=$releases/latest/download; else release=$releases/download/v${version#v}; fi
fi

folder=$(mktemp -d "${RUNNER_TEMP:-${TMPDIR:-/tmp}}/tlcrs.XXXXXX")
sh "$here/install.sh" "$release" "$folder" "${INPUT_SHA256:-}"
if command -v cygpath >/dev/null; then cygpath -w "$folder"; else echo "$folder"; fi >>"${GITHUB_PATH:-/dev/null}"

# The inputs are split into words, and never evaluated. A line that names a file is one word.
words() {
    while IFS= read -r line; do
        if [ -e "$line" ]; then parts=("$line"); else read -r -a parts <<<"$line"; fi
        arguments+=(${parts[@]+"${parts[@]}"})
    done <<<"$1"
}
arguments=(test)
words "${INPUT_PATHS-.}"
[ ${#arguments[@]} -gt 1 ] || exit 0
words "${INPUT_ARGS:-}"
exec "$folder/tlcrs" "${arguments[@]}"
