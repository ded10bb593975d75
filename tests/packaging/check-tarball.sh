#!/usr/bin/env bash
# check-tarball.sh TARBALL: runs the doctor and the probe from it, as root. Programs for this machine run in a chroot
# that has nothing else but /proc and /sys, and others under qemu-user.
set -euo pipefail

root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
tar -xf "$1" -C "$root" --strip-components=1
architecture=${1##*-}
architecture=${architecture%.tar.gz}

if [[ $architecture == "$(uname -m)" ]]; then
    mkdir "$root"/{proc,sys}
    cli() {
        # shellcheck disable=SC2016 # the inner shell expands them
        unshare --mount sh -ec 'mount --rbind /proc "$0/proc"; mount --rbind /sys "$0/sys"; exec chroot "$0" /latscope-cli "$@"' \
            "$root" "$@"
    }
else
    # The emulator does not follow an exec, so the helper gets one of its own.
    mv "$root"/latscope-helper{,.real}
    printf '#!/bin/sh\nexec qemu-%s %s\n' "$architecture" "$root/latscope-helper.real" >"$root/latscope-helper"
    chmod +x "$root/latscope-helper"
    cli() { "qemu-$architecture" "$root/latscope-cli" "$@"; }
fi

cli doctor --format json | jq -e '.capabilities.probe.available'
cli stat --source probe --count 2 --format json | jq -se 'any(.sockets[].probe_latency_ns > 0)'
echo "$architecture: 2 passed, 0 failed"
