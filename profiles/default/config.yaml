# Snakemake applies this profile to every run.
rerun-incomplete: true
# The default scheduler solves an integer program at each step, which costs more than most of our jobs.
scheduler: greedy
show-failed-logs: true
# Digests of the code and the settings say what is outdated. Snakemake would also rerun all jobs of a script that was
# merely installed again.
rerun-triggers: mtime
