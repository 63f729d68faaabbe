# The paper's experiment on local files; it made the tables in results/published.
#
#   bridgescore run local --config data_dir=DIR
#
# docs/results.md says where the two files in DIR/wikisection come from.

run: local
note: >-
  Tested on the paper's 658 WikiSection articles. Stand-in training set: the 309 validation
  articles (247 to fit, 62 to choose settings), where the paper has 2,165.
data_dir: data
seeds: [0, 1, 2]

corpora:
  wikisection:
    sources:
      - path: wikisection/wikisection_withSections.val.txt
        sha256: 70da365007bddb51d9e96af4a5038dc7f47a95aa314c2dbaee33fcf035b1779e
        format: wikisection
        split: train
      - path: wikisection/wikisection.test.txt
        sha256: dc1272267d3bd70556093dfe0672c808ddb2725652becf40eaabe38d7447d2fd
        format: wikisection
        split: test

backbones:
  gpt2:
    model: openai-community/gpt2
    revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e
    pooling: eot
  minilm:
    model: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    pooling: mean

encoders:
  cl:
    kind: cl
    dimension: [8, 16]
    epochs: 12
  sp:
    kind: sp
    dimension: [8, 16]
    triplets: [false, true]
    epochs: 30
  linear:
    kind: linear
    dimension: [8, 12, 16, 24]
    ridge: [0.1, 0.3, 1.0]
  # The authors' recipes, as in paper.yaml.
  cl-paper:
    kind: cl
    backbones: [gpt2]
    dimension: 8
    dropout: 0
    learning_rate: 1.0e-4
    epochs: 9 # as many steps as their one epoch, on a ninth of the articles
    batch_size: 32
    pin: 1
  sp-paper:
    kind: sp
    backbones: [gpt2]
    dimension: 32
    optimizer: sgd
    learning_rate: 1.0e-9
    weight_decay: 0
    epochs: 100
    batch_size: 32
    triplets: true
    shrinkage: 1.0e-7
    fix_scale: false
