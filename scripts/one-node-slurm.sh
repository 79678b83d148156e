#!/bin/sh
# A private one-node Slurm on loopback, for trying and testing `oteai run --slurm`.
# It needs Debian's slurm-wlm and munge, and keeps its key, sockets, state and logs in DIR.
#
#   scripts/one-node-slurm.sh with COMMAND...   run a command with it, then stop it
#   scripts/one-node-slurm.sh start DIR         then: export SLURM_CONF=DIR/slurm.conf
#   scripts/one-node-slurm.sh stop DIR
#
# It listens on two ports from OTEAI_SLURM_PORT (default 16817).
set -eu
PATH=$PATH:/usr/sbin:/sbin

start() {
    host=$(hostname -s)
    # Slurm's daemons listen either everywhere or on the address of the host's name.
    address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }')
    case $address in
        127.*) ;;
        *) echo "error: $host is $address, not a loopback address: see /etc/hosts" >&2; exit 1 ;;
    esac
    port=${OTEAI_SLURM_PORT:-16817}
    mkdir -p "$dir/state" "$dir/spool"
    chmod 755 "$dir"
    [ -f "$dir/munge.key" ] || mungekey --create --keyfile="$dir/munge.key"
    munged --key-file="$dir/munge.key" --socket="$dir/munge.socket" --pid-file="$dir/munged.pid" \
        --log-file="$dir/munged.log" --seed-file="$dir/munged.seed"
    cat >"$SLURM_CONF" <<CONF
ClusterName=oteai
SlurmctldHost=$host($address)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$dir/munge.socket
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
SlurmctldLogFile=$dir/slurmctld.log
SlurmdLogFile=$dir/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
ReturnToService=2
# Four CPUs on any machine, so that three tasks and a merge can run side by side.
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=$address CPUs=4
PartitionName=main Nodes=$host Default=YES MaxTime=INFINITE State=UP
CONF
    slurmctld -c
    slurmd -c
    for _ in $(seq 60); do
        [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ] && return
        sleep 0.5
    done
    echo "error: the node did not come up" >&2
    tail "$dir/slurmctld.log" "$dir/slurmd.log" >&2
    stop
    exit 1
}

stop() {
    if [ -f "$dir/slurmctld.pid" ] && scancel --me 2>/dev/null; then
        for _ in $(seq 50); do
            [ -z "$(squeue --noheader 2>/dev/null)" ] && break
            sleep 0.2
        done
    fi
    for daemon in slurmd slurmctld munged; do
        pid=$(cat "$dir/$daemon.pid" 2>/dev/null) || continue
        # After a reboot the number may be another process's.
        is_up() { ps -o stat=,comm= -p "$pid" | grep -q "^[^Z].* $daemon$"; }
        if is_up; then kill "$pid"; fi
        for _ in $(seq 100); do
            is_up || break
            sleep 0.1
        done
        rm -f "$dir/$daemon.pid"
    done
}

action=${1:-}
case $action in
    start | stop)
        mkdir -p "${2:?give a folder}"
        dir=$(cd "$2" && pwd)
        export SLURM_CONF="$dir/slurm.conf"
        "$action"
        ;;
    with)
        shift
        dir=$(mktemp -d)
        export SLURM_CONF="$dir/slurm.conf"
        # The tests submit jobs only when this says that the Slurm in reach is a private one.
        export OTEAI_TEST_SLURM=1
        trap 'stop; rm -rf "$dir"' EXIT
        trap 'exit 130' INT TERM
        start
        "$@"
        ;;
    *)
        sed -n '2,9s/^# \{0,1\}//p' "$0" >&2
        exit 2
        ;;
esac
