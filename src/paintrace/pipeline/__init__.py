"""Turn a study into jobs. Nothing here imports Snakemake; `workflow` hands the jobs to its rules."""
