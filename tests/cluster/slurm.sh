#!/bin/bash
# A one-machine SLURM, for `unshare -n -u -m -p -f --mount-proc --kill-child slurm.sh FOLDER`.
# It ends with its standard input, and as the first process of its namespace takes every daemon and job with it.
set -eu
cd "$1"
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # without a second address, look-ups fail
mkdir etc state spool
mount --bind etc /etc/slurm  # the plugin drops SLURM_CONF
mount -t tmpfs -o mode=755 tmpfs /run
mkdir /run/munge
mknod /run/gpu0 c 1 3  # SLURM wants a device for each GPU

# The node claims more cores than the machine has, to show that the login node's do not limit a job.
cat > etc/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MinJobAge=3600
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=512 RealMemory=64000 Gres=gpu:1
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
echo "Name=gpu File=/run/gpu0" > etc/gres.conf

mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file munged.log --seed-file /run/munge/seed
slurmctld
slurmd
for _ in $(seq 120); do
    if [ "$(sinfo --noheader --format %t)" = idle ]; then
        echo ready
        exec cat
    fi
    sleep 0.5
done
tail munged.log slurmctld.log slurmd.log >&2
exit 1
