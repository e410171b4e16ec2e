"""Turn a study into a plan of jobs, hand it to Snakemake's rules, and keep the results folder in order."""
