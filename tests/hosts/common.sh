# Sourced by the tests of the hosts, which then run from the root of the checkout.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "$0")/../.."

out=$PWD/build/hosts
mkdir -p "$out"

# Builds the plugin and puts it on the search path. Leaves what C makes of the API in layouts.txt.
build_plugin() {
    src/scripts/install-missing gcc libc6-dev cmake ninja-build clang python3 libcglm-dev \
        libyaml-dev libexpat1-dev
    src/scripts/build build plugin
    export LD_LIBRARY_PATH=$PWD/build/lib
    tests/hosts/describe-api | cc -std=c11 -Iinclude -xc - -o "$out/layouts"
    "$out/layouts" >"$out/layouts.txt"
}

# Writes each block of the language $1 in the docs to a file of its own, and lists the files.
extract_samples() {
    rm -f "$out"/sample_*."$1"
    awk -v language="$1" -v out="$out" '
        /^ *```/ { file = "" }
        file { print > file }
        $1 == "```" language { file = out "/sample_" ++count "." language }
    ' README.md docs/*.md
    ls "$out"/sample_*."$1"
}
