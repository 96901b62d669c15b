# Quarto, and a torch without NVIDIA's libraries. In a clone:
#   conda env create --file environment.yml
#   conda activate convbook
name: convbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - quarto>=1.9
  - pytorch-cpu>=2.11
  - torchvision>=0.26
  # These share torch's BLAS and OpenMP. Their wheels would each bring a copy of their own.
  - numba>=0.62
  - numpy>=2.0
  - scikit-learn>=1.6
  - scipy>=1.14
  - pip
  - pip:
      - --editable . # convbook, and the rest of pyproject.toml; conda-forge has no Snakemake
