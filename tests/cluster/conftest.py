collect_ignore = ["test_slurm.py"]  # `make test-cluster` names it
