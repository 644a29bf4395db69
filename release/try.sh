#!/usr/bin/env bash
# Usage: release/try.sh FOLDER
#
# Tries the Linux files that build.sh has put in FOLDER, as users get them: away from the checkout, and
# with no Rust or Java on the path. It needs Python.
set -euo pipefail
release=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Usage: ends CODE TEXT COMMAND...
ends() {
    local code=0
    "${@:3}" >log 2>&1 || code=$?
    if [ $code != "$1" ] || ! grep -qF -- "$2" log; then
        cat log
        echo "error: expected exit $1 and \"$2\", but got exit $code from: ${*:3}"
        exit 1
    fi
}

python3 -m venv environment
environment/bin/pip install --quiet --disable-pip-version-check --no-index "$release"/*.whl
clean=(env -i "PATH=$scratch/environment/bin" tlcrs)
ends 0 Wrote "${clean[@]}" init "my project"
ends 0 "No error has been found" "${clean[@]}" "my project/specs/Booking.tla"
echo "the wheel checks a spec"

action=(env "GITHUB_PATH=$scratch/path" "RUNNER_TEMP=$scratch" "INPUT_RELEASE=$release" "INPUT_PATHS=my project")
ends 0 "1 passed" "${action[@]}" "INPUT_ARGS=--junit results.xml" bash "$here/action.sh"
test -s results.xml
program=$(cat path)/tlcrs
if grep -aq '/ld-linux[-a-z0-9]*\.so' <(head -c 4096 "$program"); then
    echo "error: the program is not static"
    exit 1
fi
ends 0 "tlcrs " "${action[@]}" INPUT_PATHS= "INPUT_RELEASE=file://$release" bash "$here/action.sh"
echo '\* expect: deadlock' >>"my project/specs/Booking.cfg"
ends 20 "1 failed" "${action[@]}" bash "$here/action.sh"
ends 1 "is not installed" "${action[@]}" INPUT_SHA256=00 bash "$here/action.sh"
cp -r "$release" damaged
for archive in damaged/*.tar.gz; do echo >>"$archive"; done
ends 1 "is not installed" "${action[@]}" INPUT_RELEASE=damaged bash "$here/action.sh"
ends 1 "cannot fetch" "${action[@]}" INPUT_RELEASE=absent bash "$here/action.sh"
echo "the Action installs the static program, and refuses a damaged one"
