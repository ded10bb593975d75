#!/usr/bin/env bash
# run.sh WINDOWS_BIN LINUX_CLI: tests the Windows programs under Wine, against the Linux build on the same machine.
set -euo pipefail

bin=$(realpath "$1") linux=$(realpath "$2")
work=$(mktemp -d)
export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe=d' LC_ALL=C.UTF-8
export XDG_STATE_HOME=$work/state
unset DISPLAY WAYLAND_DISPLAY
trap 'wineserver -k || true; wineserver -w; rm -rf "$work"' EXIT
cd "$work"
mkdir "$WINEPREFIX"
# A server that outlives each program saves seconds on every start.
wineserver -p </dev/null &>/dev/null
wineboot -i </dev/null &>/dev/null

cli() { timeout 120 wine "$bin/latscope-cli.exe" "$@"; }

# holds FILTER [JQ_ARGUMENT...]: standard input, as one array, must satisfy the filter.
holds() {
    tee input.json | jq --exit-status --slurp "${@:2}" "$1" >/dev/null || {
        echo "does not hold: $1"
        head -c 2000 input.json
        return 1
    }
}

# fails_with STATUS WORDS ARGUMENT...
fails_with() {
    local status=0
    cli "${@:3}" >/dev/null 2>errors.txt || status=$?
    [[ $status == "$1" ]] && grep -qF -- "$2" errors.txt && return
    echo "status $status from ${*:3}: $(<errors.txt)"
    return 1
}

# Wine's tasklist prints nothing, but its programs are Linux processes too.
helper_is_running() {
    local process
    for process in $(pgrep -f 'latscope-helper\.exe'); do
        grep -qsF "WINEPREFIX=$WINEPREFIX" "/proc/$process/environ" && return
    done
    return 1
}

test_seams() { timeout 600 wine "$bin/test-windows.exe"; }

test_doctor_sees_the_machine_that_linux_sees() {
    "$linux" doctor --format json >linux.json
    # shellcheck disable=SC2016 # jq expands the variable
    cli doctor --format json | holds '.[0] |
        (.machine | [.cpu, .sockets, .hypervisor]) == ($linux[0].machine | [.cpu, .sockets, .hypervisor]) and
        (.machine.kernel | test("^Windows .*Wine")) and .capabilities.probe.available and
        .capabilities.core_counters.cause == "no_profile_sources" and .capabilities.ddr_latency.cause == "not_on_windows"
    ' --slurpfile linux linux.json
    cli doctor | grep -F 'this is Wine'
    fails_with 1 core_counters doctor --require core_counters
}

# A cache would answer in under 20 ns.
test_stat_times_real_memory_through_the_pipe() {
    cli stat --interval 200ms --count 10 --format json | tee stat.json | holds 'length == 10 and
        ([.[].cpus[].probe_latency_ns | numbers] | sort | .[length / 2 | floor] | . > 40 and . < 2000) and
        ([.[].cpus[].busy | numbers] | length > 0 and max <= 1)'
    [[ $(<stat.json) != *$'\r'* ]]
}

test_bad_requests_are_explained() {
    fails_with 1 'lists no hardware counters' stat --source counters --count 1
    fails_with 2 'has no CPU 4000' stat --cpus 4000 --count 1
    fails_with 2 'not on Windows yet' stat --ssh example.invalid --count 1
    fails_with 1 'no process 999996' stat --pid 999996 --count 1
    fails_with 127 "cannot run 'no-such-program'" stat -- no-such-program
    mkdir alone
    cp "$bin/latscope-cli.exe" alone
    bin=alone fails_with 1 'unpack the whole zip' stat --count 1
}

test_a_command_runs_and_keeps_its_status() {
    fails_with 7 'cannot count one program' stat -- "$bin/test-windows.exe" --write words.txt 'a "b"'
    [[ $(tr -d '\0' <words.txt) == 'a "b"' ]]
}

test_a_reader_may_leave() { cli stat --interval 20ms --format csv | head -n 3 >/dev/null; }

test_a_recording_opens_on_linux() {
    local file='é 測.latscope'
    cli record --interval 100ms --count 20 --label 'city=Zürich' -o "$file"
    [[ $(echo ./*.latscope*) == "./$file" ]]
    fails_with 1 'already exists' record --count 1 -o "$file"
    cli export "$file" --format json >windows.json
    "$linux" export "$file" --format json | tee linux.json |
        holds 'length == 20 and ([.[].cpus[].probe_latency_ns | numbers] | length > 0)'
    cmp windows.json linux.json
    "$linux" summary "$file" | grep -F 'Zürich'
    cli record --force --count 2 -o "$file"
}

test_a_linux_recording_opens_on_windows() {
    "$linux" record --source probe --count 5 -o from-linux.latscope
    cmp <(cli export from-linux.latscope --format csv) <("$linux" export from-linux.latscope --format csv)
}

test_a_killed_front_end_leaves_its_recording_and_no_helper() {
    wine "$bin/latscope-cli.exe" record -o killed.latscope &
    local front_end=$! tries
    for ((tries = 0; tries < 100; ++tries)); do
        [[ -n $(cli export killed.latscope --format json 2>/dev/null) ]] && break
        sleep 0.5
    done
    cli mark killed.latscope 'a marker'
    helper_is_running
    kill -KILL "$front_end"
    wait "$front_end" || true
    for ((tries = 0; tries < 100; ++tries)); do
        helper_is_running || break
        sleep 0.5
    done
    ((tries < 100))
    cli export killed.latscope --format json | holds 'length > 0'
}

test_ctrl_c_ends_a_recording_cleanly() {
    # Wine turns SIGINT into Ctrl+C. Without job control, a job in the background would ignore it.
    set -m
    wine "$bin/latscope-cli.exe" record -o interrupted.latscope </dev/null &
    local front_end=$! tries
    for ((tries = 0; tries < 100; ++tries)); do
        [[ -n $(cli export interrupted.latscope --format json 2>/dev/null) ]] && break
        sleep 0.5
    done
    kill -INT "$front_end"
    wait "$front_end"
    [[ $(echo interrupted.latscope*) == interrupted.latscope ]]
}

test_bench_finds_the_caches() {
    cli bench ladder --format json | holds '.[0].levels | .[0].name == "L1" and .[-1].latency_ns > 10 * .[0].latency_ns'
    compgen -G "$WINEPREFIX/drive_c/users/*/AppData/Local/latscope/machine-*.json"
}

passes=0 failures=0
for name in $(declare -F | sed -n 's/^declare -f \(test_.*\)/\1/p' | grep -E "${LATSCOPE_TESTS:-.}"); do
    mkdir "$name"
    # Outside any condition, since bash ignores set -e inside one.
    set +e
    (
        set -e
        cd "$name"
        "$name"
    ) >"$name.log" 2>&1
    status=$?
    set -e
    if ((status == 0)); then
        echo "PASS $name"
        passes=$((passes + 1))
    else
        echo "FAIL $name"
        grep -avE 'wine32|multiarch needs|apt-get (update|install)' "$name.log" || true
        failures=$((failures + 1))
    fi
done
echo "wine: $passes passed, $failures failed"
((failures == 0))
