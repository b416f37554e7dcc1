channels:
  - conda-forge
dependencies:
  - numpy=2
  - openjdk=17
  - pandas=3
  - psutil=7
  - pyarrow=25
  - pyspark=4.1
  - pytest=9
  - python=3.12
