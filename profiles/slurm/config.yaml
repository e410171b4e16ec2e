# Memory, run time, threads and GPUs are in the rules, so `default-resources` is free for your account and partition.
executor: slurm
jobs: 100
local-cores: 2
# Each retry doubles the memory and the run time.
retries: 2
latency-wait: 60
# Without it the command passes through one more shell, which expands `$` in paths.
slurm-pass-command-as-script: true
# A subject or a table takes seconds, so several share one allocation, in turn.
groups:
  - track=track
  - read=read
  - trajectories=trajectories
  - frames=frames
  - table=table
group-components:
  - track=4
  - read=8
  - trajectories=8
  - frames=8
  - table=32
