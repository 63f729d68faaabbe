# The environment of the rule `parse` under --use-conda. The parser's weights are a download.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - numpy==2.4.6
      - pandas==3.1.2
      - pyarrow==27.0.0
      - safetensors==0.8.0
      - scipy==1.17.1
      - spacy==3.8.21
