# shellcheck shell=bash
# Sourced by the scripts that build dependencies from Debian's source packages.
# Needs dpkg-dev, and no privileges.

# debian_source SUITE PACKAGE DIRECTORY
# Replaces DIRECTORY with the unpacked, patched source of PACKAGE in SUITE.
# apt gets its own sources list and state, so the system's stay as they are.
debian_source() (
    set -euo pipefail
    suite=$1 package=$2 directory=$3
    state=${XDG_CACHE_HOME:-$HOME/.cache}/latscope/apt/$suite

    # shellcheck disable=SC2016 # apt expands the field
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    if [[ -z $mirror ]]; then
        echo "apt knows no Debian mirror: run 'apt-get update' first" >&2
        exit 1
    fi

    mkdir -p "$state"/{lists/partial,cache,parts} "$(dirname "$directory")"
    exec {lock}>"$state/lock"
    flock "$lock"
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" \
        >"$state/sources.list"
    # apt's own download user cannot reach a cache in root's home.
    apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/parts"
        -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache")

    download=$(mktemp -d)
    trap 'rm -rf "$download"' EXIT
    "${apt[@]}" --error-on=any update
    (cd "$download" && "${apt[@]}" source --only-source --download-only "$package")
    rm -rf "$directory"
    # apt has checked the files against the signed index; the uploader's key is not installed.
    dpkg-source -q --no-check --no-copy --extract "$download"/*.dsc "$directory"
)
