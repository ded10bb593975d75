# shellcheck shell=bash
# Sourced by the scripts that take dependencies from Debian's archive. Needs dpkg-dev, and no privileges.

# private_apt TYPE SUITE OPTIONS APT_ARGUMENT...
# Runs apt-get with a sources list and state of its own, so the system's stay as they are.
private_apt() (
    set -euo pipefail
    type=$1 suite=$2 options=$3
    state=${XDG_CACHE_HOME:-$HOME/.cache}/latscope/apt/$suite-$type${options:+-${options//=/-}}

    # shellcheck disable=SC2016 # apt expands the field
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    if [[ -z $mirror ]]; then
        echo "apt knows no Debian mirror: run 'apt-get update' first" >&2
        exit 1
    fi

    mkdir -p "$state"/{lists/partial,cache,parts}
    exec {lock}>"$state/lock"
    flock "$lock"
    echo "$type [$options signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" \
        >"$state/sources.list"
    # apt's own download user cannot reach a cache in root's home.
    apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3 -o Acquire::Languages=none
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/parts"
        -o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$state/cache")
    [[ $options != arch=* ]] || apt+=(-o APT::Architecture="${options#arch=}")
    "${apt[@]}" --error-on=any update
    "${apt[@]}" "${@:4}"
)

# debian_source SUITE PACKAGE DIRECTORY
# Replaces DIRECTORY with the unpacked, patched source of PACKAGE in SUITE.
debian_source() (
    set -euo pipefail
    suite=$1 package=$2 directory=$3
    download=$(mktemp -d)
    trap 'rm -rf "$download"' EXIT
    (cd "$download" && private_apt deb-src "$suite" "" source --only-source --download-only "$package")
    rm -rf "$directory"
    mkdir -p "$(dirname "$directory")"
    # apt has checked the files against the signed index; the uploader's key is not installed.
    dpkg-source -q --no-check --no-copy --extract "$download"/*.dsc "$directory"
)

# debian_binaries SUITE ARCHITECTURE DIRECTORY PACKAGE...
# Unpacks the packages, without what they depend on, into DIRECTORY.
debian_binaries() (
    set -euo pipefail
    download=$(mktemp -d)
    trap 'rm -rf "$download"' EXIT
    (cd "$download" && private_apt deb "$1" "arch=$2" download "${@:4}")
    mkdir -p "$3"
    for package in "$download"/*.deb; do
        dpkg-deb --extract "$package" "$3"
    done
)
