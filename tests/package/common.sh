# What the packaging checks share. Each works in a temporary folder outside the checkout.
# CTest sets BW_BUILD to the build folder, BW_CGLM to the folder that holds cglm/, and CC.
# shellcheck shell=bash
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

if command -v ninja >/dev/null; then
    export CMAKE_GENERATOR=Ninja
fi

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Prints a block of the docs. Usage: sample PAGE LANGUAGE NUMBER
sample() {
    awk -v language="$2" -v number="$3" '/^```/ { inside = 0 } inside
        $0 == "```" language { inside = ++seen == number }' "$checkout/$1"
}

# Copies a project of this folder here, with the README's first C block as its example.c.
copy_project() {
    cp -R "$checkout/tests/package/$1" .
    sample README.md c 1 >"$1/example.c"
}

# Fails unless the libraries that nm reads with these arguments define bw_ names, and no others.
check_names() {
    local names
    names=$(nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }')
    grep -q '^bw_world_step$' <<<"$names" || fail "bw_world_step is not defined"
    if grep -v '^bw_' <<<"$names"; then
        fail "the names above do not start with bw_"
    fi
}

# Builds the golden program against the core and the thread pool, which the arguments link.
build_golden() {
    "$CC" -std=c11 -ffp-contract=off -DBW_HAS_THREADS -I"$checkout"/{include,tests/support} \
        "$checkout"/tests/golden/*.c -o golden \
        "$checkout"/tests/support/{digest,everything,everything_define,random}.c "$@" -lm -pthread
}

# Moves an installed package, then builds and runs programs with find_package and with pkg-config.
use_package() {
    mv "$1" moved
    if grep -rlE '<cglm/|-lcglm|CGLM|cglm::' moved --include="*.h" --include="*.cmake" --include="*.pc"; then
        fail "the files above make users need cglm"
    fi
    copy_project consumer
    sample docs/building.md cmake 1 >consumer/sample.cmake
    cmake -S consumer -B consumer/build -DCMAKE_PREFIX_PATH="$work/moved"
    cmake --build consumer/build
    ctest --test-dir consumer/build --output-on-failure --no-tests=error

    local folder module source flags
    folder=$(dirname "$(find "$work/moved" -name bulletweave.pc)")
    for module in "$folder"/*.pc; do
        module=$(basename "$module" .pc)
        source=consumer/${module#bulletweave-}.c
        [[ $module != bulletweave ]] || source=consumer/example.c
        read -ra flags <<<"$(PKG_CONFIG_PATH=$folder pkg-config --cflags --libs "$module")"
        "$CC" "$source" "${flags[@]}" -o "$module"
        LD_LIBRARY_PATH=$folder/.. "./$module"
    done
    if [[ -e moved/bin/bw ]]; then
        moved/bin/bw --help >/dev/null
    fi
}
