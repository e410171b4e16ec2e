# For `--sdm conda`: the versions of requirements.txt, or the nearest on conda-forge. Jobs take paintrace itself from
# the Python that runs Snakemake.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - charset-normalizer=3
  - fonttools>=4.22
  - jinja2=3.1.6
  - matplotlib-base=3.11.2
  - msgspec=0.20.0
  - numba=0.68.0
  - numpy=2.4.6
  - openpyxl=3.1.5
  - pandas=3.0.6
  - pillow>=10
  - platformdirs=4.13.0
  - pyyaml=6.0.3
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - threadpoolctl=3.7.0
  - tqdm=4.70.1
