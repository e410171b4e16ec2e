PYTHON ?= python3
CORES ?= all
BIN := .venv/bin

.PHONY: demo test test-cluster test-cuda test-conda lint install install-test install-cluster

demo: install
	$(BIN)/snakemake --cores $(CORES)

test: install-test
	$(BIN)/pytest -n auto --ignore tests/workflow/test_conda.py

# Needs root, and Debian's slurm-wlm, munge and iproute2.
test-cluster: install-test install-cluster
	$(BIN)/pytest tests/cluster/test_slurm.py

# Compiles the GPU kernel, and needs no GPU. The extra replaces numba's own CUDA target, so it has a venv of its own.
test-cuda:
	$(PYTHON) -m venv .venv-cuda
	.venv-cuda/bin/python -m pip install --quiet -c envs/requirements.txt -c envs/requirements-test.txt pytest -e '.[cuda]'
	PAINTRACE_TEST_CUDA=1 .venv-cuda/bin/pytest tests/kernel/test_gpu.py -k compiles

# Needs conda on the PATH.
test-conda: install-test
	conda --version
	$(BIN)/pytest tests/workflow/test_conda.py

lint: install-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

install: .venv/installed
install-test: .venv/installed-test
install-cluster: .venv/installed-cluster

.venv/installed: envs/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r envs/requirements.txt -e .
	touch $@

.venv/installed-test: .venv/installed envs/requirements-test.txt
	$(BIN)/python -m pip install --quiet -r envs/requirements.txt -r envs/requirements-test.txt
	touch $@

.venv/installed-cluster: .venv/installed envs/requirements-cluster.txt
	$(BIN)/python -m pip install --quiet -r envs/requirements.txt -r envs/requirements-cluster.txt
	touch $@
