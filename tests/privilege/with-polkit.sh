#!/usr/bin/env bash
# with-polkit.sh BIN_DIRECTORY YES|NO|ASK|STOPPED SCRIPT
# Runs SCRIPT as root beside a real polkitd, in namespaces of its own, so nothing is left behind. latscope is installed
# under /opt with its policy, and the rule for user nobody is as given. That user is an administrator whose password
# is "open sesame". In SCRIPT, `as_nobody COMMAND...` drops to that user.
set -euo pipefail

if [[ $$ != 1 ]]; then
    exec unshare --mount --pid --net --fork --mount-proc --kill-child bash "$0" "$@"
fi
bin=$1 rule=$2 script=$3
action=io.github.latscope.count
helper=/opt/libexec/latscope/latscope-helper
policy=$(sed "s|@LATSCOPE_HELPER_PATH@|$helper|" "$(dirname "$0")/../../packaging/linux/io.github.latscope.policy.in")
generic=$(</usr/share/polkit-1/actions/org.freedesktop.policykit.policy)

# The lab keeps its own tools under /run.
for directory in /run/dbus /opt /etc/polkit-1 /var/lib/polkit-1 /usr/share/polkit-1/{actions,rules.d} \
    /usr/share/dbus-1/system-services; do
    mkdir -p "$directory"
    mount -t tmpfs -o mode=755 none "$directory"
done
mkdir -p /etc/polkit-1/rules.d /opt/bin "${helper%/*}"
cp "$bin"/{latscope-cli,dismissing-agent} /opt/bin
cp "$bin/latscope-helper" $helper
echo "$policy" >/usr/share/polkit-1/actions/io.github.latscope.policy
echo "$generic" >/usr/share/polkit-1/actions/org.freedesktop.policykit.policy
{
    echo 'polkit.addAdminRule(function() { return ["unix-user:nobody"]; });'
    if [[ $rule == YES || $rule == NO ]]; then
        echo "polkit.addRule(function(action) { if (action.id == '$action') return polkit.Result.$rule; });"
    fi
} >/etc/polkit-1/rules.d/10-test.rules
# shellcheck disable=SC2016 # a SHA-512 crypt setting
echo "nobody:$(perl -e 'print crypt("open sesame", q($6$latscope$))'):20000:0:99999:7:::" >/opt/shadow
mount --bind /opt/shadow /etc/shadow

dbus-daemon --system --fork --nopidfile --nosyslog 2>/dev/null
if [[ $rule != STOPPED ]]; then
    /usr/lib/polkit-1/polkitd --no-debug &
    for _ in {1..600}; do
        pkaction --action-id $action &>/dev/null && break
        sleep 0.05
    done
fi

as_nobody() { setpriv --reuid=nobody --regid=nogroup --clear-groups env SHELL=/bin/sh HOME=/nonexistent "$@"; }
export -f as_nobody
cd /
PATH=/opt/bin:$PATH bash -c "$script"
