#!/usr/bin/env bash
# Uses the last commit as a newcomer would, on bare Debian systems that have only make. It needs
# root and debootstrap. Arguments are trials from the list below; the default is all of them.
# SYSTEMS_DIR keeps the systems and the logs, and a system that is there already is used again.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
trials=(debian13_{bench,no_root,no_apt,test,test_all} debian12_{test,ci} sid)
work=${SYSTEMS_DIR:-$(mktemp -d --tmpdir edbench-systems-XXXX)}
mirror=$("$project/.venv/bin/python" -c \
    'from edbench_harness.sources import apt; print(apt.repositories(None)[0].uri)')
failed=0

# Makes $root. The network settings of this machine go with it.
use_system() {
    root=$work/$1 user=root path=/usr/sbin:/usr/bin
    if [ ! -e "$root/etc/apt/apt.conf.d/network" ]; then
        debootstrap --variant=minbase --include=make "$1" "$root" "$mirror" >"$work/$1.log"
        cp /etc/hosts /etc/resolv.conf "$root/etc"
        cp "${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}" "$root/etc/lent.crt"
        apt-config dump | { grep -iE '^Acquire::(https?::Proxy|Check-)' || true; } \
            >"$root/etc/apt/apt.conf.d/network"
    fi
    clone /root
}

clone() {
    home=$1
    [ -d "$root$home/edbench" ] || git init --quiet "$root$home/edbench"
    git -c safe.directory='*' -C "$root$home/edbench" fetch --quiet "$project" HEAD
    git -c safe.directory='*' -C "$root$home/edbench" checkout --quiet --force FETCH_HEAD
}

# The mounts belong to a private namespace, so none outlives the command.
inside() {
    unshare --mount sh -c 'for d in dev proc sys; do mount --rbind /$d "$0/$d"; done; exec "$@"' \
        "$root" chroot --userspec="$user" "$root" env -i HOME="$home" PATH="$path" LANG=C.UTF-8 \
        PIP_CERT=/etc/lent.crt SSL_CERT_FILE=/etc/lent.crt CARGO_HTTP_CAINFO=/etc/lent.crt \
        sh -c "cd ~/edbench && $1" </dev/null
}

new_user() {
    inside "id $1 >/dev/null 2>&1 || useradd --create-home $1"
    clone "/home/$1"
    inside "chown -R $1 /home/$1"
    user=$1 path=/usr/bin
}

# expect STATUS COMMAND [PATTERN...]: the output must match every pattern.
expect() {
    local wanted=$1 command=$2 status=0 started=$SECONDS verdict=ok
    shift 2
    local log=$work/$trial-${command//[^A-Za-z0-9]/_}.log
    inside "$command" >"$log" 2>&1 || status=$?
    [ "$status" = "$wanted" ] || verdict="FAILED with status $status, see $log"
    for pattern; do
        grep -qPz "(?m)$pattern" "$log" || verdict="FAILED, as $log lacks $pattern"
    done
    [ "$verdict" = ok ] || failed=1
    printf '%-17s %5d s  %s: %s\n' "$trial" $((SECONDS - started)) "$command" "$verdict"
}

# A pattern for a row of figures in a target's first table.
row() { printf '^%s (on|under) .*\\n\\n(.+\\n)*%s .*\\d' "$1" "$2"; }

debian13_bench() {
    use_system trixie
    local rows=("$(row mips ref10)" "$(row cortex-m4 ref10)")
    for arch in x86_64 x86 aarch64 armv7l; do
        rows+=("$(row $arch libsodium)" "$(row $arch openssl)")
    done
    expect 0 "make bench ARCH=all" "${rows[@]}"
    expect 0 ".venv/bin/edbench leak --arch aarch64 --impl ours-fast" clean
    expect 1 ".venv/bin/edbench leak --arch aarch64 --impl ours-overoptimized" 'recode\.c:\d'
}

# These two rely on the packages that debian13_bench installed.
debian13_no_root() {
    use_system trixie
    new_user guest
    expect 0 "make bench ARCH=native,aarch64" "$(row x86_64 ref10)" "$(row aarch64 openssl)"
}

debian13_no_apt() {
    use_system trixie
    inside 'mkdir -p /opt/bin && ln -sf /usr/bin/* /opt/bin && rm /opt/bin/apt* /opt/bin/dpkg*'
    new_user stranger
    path=/opt/bin
    expect 0 "make bench" '^ref10 .* base' '^Not run: amd64-51-30k' 'pass --source amd64-51-30k='
}

debian13_test() { use_system trixie; expect 0 "make test CI=1"; }
debian13_test_all() { use_system trixie; expect 0 "make test-all"; }
debian12_test() { use_system bookworm; expect 0 "make test CI=1"; }
debian12_ci() { use_system bookworm; expect 0 ".ci/run"; }

sid() {
    use_system sid
    expect 0 "make bench ARCH=native,aarch64" "$(row x86_64 ref10)" "$(row aarch64 openssl)"
}

[ $# != 0 ] || set -- "${trials[@]}"
for trial; do
    [[ " ${trials[*]} " == *" $trial "* ]] || { echo "The trials are: ${trials[*]}" >&2; exit 2; }
done
mkdir -p "$work"
echo "Systems and logs are in $work" >&2
for trial; do "$trial"; done
exit $failed
