# The environment of the jobs under --sdm conda. Snakemake itself runs outside it.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - astropy-base=8
  - cattrs=26
  - diptest=0.10
  - h5py=3
  - imageio-ffmpeg=0.6
  - jinja2=3.1
  - matplotlib-base=3.11
  - numba=0.68
  - numpy=2.4
  - pandas=3
  - pooch=1
  - pyarrow=25
  - pydantic=2.14
  - pyyaml=6
  - scikit-learn=1.9
  - scipy=1.17
  - uproot=5
  - pip
  - pip:
      - knncolle==0.3.1
      - latex2mathml==3.81.1
      - rdata==1.1.0
      - scranpy==0.3.1
