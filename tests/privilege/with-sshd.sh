#!/usr/bin/env bash
# with-sshd.sh BIN_DIRECTORY SCRIPT
# Runs SCRIPT as root in namespaces of its own, where Debian's sshd listens on the loopback address with new keys.
# In SCRIPT, the ssh hosts `admin` (root) and `guest` (an ordinary user) lead there, and the remote helper is
# /usr/libexec/latscope/latscope-helper. Files under /etc/sudoers.d start out empty.
set -euo pipefail

if [[ $$ != 1 ]]; then
    exec unshare --mount --pid --net --fork --mount-proc --kill-child bash "$0" "$@"
fi
bin=$1 script=$2

ip link set lo up
for directory in /run /opt /usr/libexec /etc/sudoers.d; do
    [[ $directory != /usr/libexec ]] || cp -a /usr/libexec/sudo /run/sudo-libraries
    mount -t tmpfs -o mode=755 none $directory
done
mv /run/sudo-libraries /usr/libexec/sudo
mkdir /run/sshd /opt/bin /usr/libexec/latscope
ln -s /usr/libexec /opt/libexec
cp "$bin/latscope-cli" /opt/bin
cp "$bin/latscope-helper" /usr/libexec/latscope

printf '%s\n' 'root:*:0:0::/opt:/bin/sh' 'guest:*:4242:4242::/opt:/bin/sh' 'sshd:*:4243:4243::/run/sshd:/bin/false' >/opt/passwd
mount --bind /opt/passwd /etc/passwd
for key in host user; do
    ssh-keygen -q -t ed25519 -N '' -f /opt/$key-key
done
echo "* $(</opt/host-key.pub)" >/opt/known-hosts
/usr/sbin/sshd -f /dev/null -h /opt/host-key -o ListenAddress=127.0.0.1 -o AuthorizedKeysFile=/opt/user-key.pub \
    -o StrictModes=no -o UsePAM=no
cat >/opt/ssh-config <<END
Host guest
    User guest
Host closed
    Port 23
Host *
    HostName 127.0.0.1
    IdentityFile /opt/user-key
    UserKnownHostsFile /opt/known-hosts
END
printf '#!/bin/sh\nexec /usr/bin/ssh -F /opt/ssh-config "$@"\n' >/opt/bin/ssh
chmod +x /opt/bin/ssh
for _ in {1..100}; do
    [[ -e /run/sshd.pid ]] && break
    sleep 0.05
done

cd /opt
PATH=/opt/bin:$PATH bash -c "$script"
