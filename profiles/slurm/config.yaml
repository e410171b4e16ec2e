# Memory, run time, threads and GPUs are in the rules, so `default-resources` is free for your account and partition.
executor: slurm
jobs: 100
local-cores: 2
# Each retry doubles the memory and the run time.
retries: 2
latency-wait: 60
# Without it the command passes through one more shell, which expands `$` in paths.
slurm-pass-command-as-script: true
# A subject or a table takes seconds, so several share one allocation.
groups:
  - read=read
  - trajectories=trajectories
  - frames=frames
  - table=table
group-components:
  - read=8
  - trajectories=8
  - frames=8
  - table=32
# The plugin runs a group's jobs in turn. This tells Snakemake so, and it adds up their times, not their cores and memory.
resources:
  - turns=1
set-resource-scopes:
  - turns=local
set-resources:
  - read:turns=1
  - trajectories:turns=1
  - frames:turns=1
  - table:turns=1
