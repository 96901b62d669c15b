#!/usr/bin/env bash
# Starts a real one-node Slurm, runs the quick build through it, and compares its tables with a
# local run's. Needs root, Debian's slurmctld, slurmd, munge and iproute2, and the `slurm` extra.
# Slurm lives in private namespaces: it has only loopback, and ends with this script.
set -euo pipefail
cd "$(dirname "$0")/.."
quick=(-m snakemake --configfile config/quick.yaml --config cnn.epochs=2)

if [[ ${1:-} != --inside ]]; then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  # Each build has a working folder, and so a store, of its own. This one fetches Quarto, too.
  .venv/bin/python "${quick[@]}" --cores all --quiet --directory "$work/local"
  unshare --net --uts --mount-proc --pid --kill-child bash tests/slurm.sh --inside "$work"
  diff -r "$work"/{local,slurm}/results/quick/tables
  echo "The tables from Slurm equal the local ones."
  exit
fi

work=$2
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # with only 127.0.0.1, glibc resolves nothing for Slurm
# The executor plugin drops SLURM_CONF, so the config has to be in its default place.
mkdir -p /etc/slurm /run/munge
mount -t tmpfs -o mode=755 none /etc/slurm
mount -t tmpfs -o mode=755 none /run/munge
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=convbook
SlurmctldHost=localhost(127.0.0.1)
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=16000
MinJobAge=3600
PartitionName=all Nodes=localhost Default=YES State=UP
CONF
mkdir "$work/state" "$work/spool"
mungekey --create --keyfile "$work/munge.key"
munged --force --key-file "$work/munge.key" --log-file "$work/munge.log" --seed-file "$work/seed"
slurmctld
slurmd -N localhost
timeout 60 bash -c 'until sinfo -h -o %t | grep -qx idle; do sleep 1; done'

# Snakemake does not quote its interpreter in a job's command, so that path must have no space.
ln -s "$PWD/.venv" "$work/venv"
timeout 1200 "$work/venv/bin/python" "${quick[@]}" \
  --profile profiles/slurm --directory "$work/slurm" \
  --slurm-no-account --slurm-status-command squeue --slurm-init-seconds-before-status-checks 2 \
  --seconds-between-status-checks 2 --slurm-logdir "$work/logs"
completed=$(squeue -h --states COMPLETED | wc -l)
echo "Slurm completed $completed jobs."
test "$completed" -eq "$(ls "$work/slurm/results/quick/recipes" | wc -l)"
