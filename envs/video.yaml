# For the rule `track` under `--sdm conda`. It is apart, so that studies without video need not install it.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - msgspec=0.20.0
  - numba=0.68.0
  - numpy=2.4.6
  - platformdirs=4.13.0
  - tqdm=4.70.1
  - pip
  - pip:
      - ai-edge-litert==2.4.1
      - av==18.1.1
