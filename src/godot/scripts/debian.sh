# Downloads from a Debian suite into a folder, with no root and no change to the system's own apt.
# shellcheck shell=bash

# Reads the lists of a suite, from the mirror that the system uses. Usage: open_suite FOLDER TYPE SUITE
open_suite() {
    local mirror
    # shellcheck disable=SC2016 # apt expands this.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    if [[ -z $mirror ]]; then
        echo "error: apt knows no Debian mirror. Is this Debian, and has apt-get update run?" >&2
        return 1
    fi
    suite_folder=$1
    mkdir -p "$1/lists/partial" "$1/archives/partial" "$1/empty"
    touch "$1/status"
    echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $3 main" \
        >"$1/sources.list"
    suite_apt update
}

# Runs apt-get on the open suite, as if nothing were installed.
suite_apt() {
    apt-get -qq -o "Dir::Etc::SourceList=$suite_folder/sources.list" \
        -o "Dir::Etc::SourceParts=$suite_folder/empty" -o "Dir::State=$suite_folder" \
        -o "Dir::State::Status=$suite_folder/status" -o "Dir::Cache=$suite_folder" \
        -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none \
        -o Acquire::Retries=3 "$@"
}
