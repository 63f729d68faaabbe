# The paper's experiment in full, from the public WikiSection release.
#
#   bridgescore run paper
#
# The paper's articles are the English city articles that have a history, a geography and a
# demographics section, cut down to the abstract and those three.

run: paper
note: ""
seeds: [0, 1, 2]

corpora:
  wikisection:
    sources:
      - <<: &wikisection
          url: https://raw.githubusercontent.com/sebastianarnold/WikiSection/9d1bd55da4bc2dc985b5f4493e8214caa86100b8/wikisection_dataset_json.tar.gz
          sha256: f37810a95702737b153a3034dbb877d08ecc699900f1a01c70110d47a5a016b8
          # path: wikisection_dataset_json.tar.gz   a local copy, in place of the download
          format: wikisection
          sections: [History, Geography, Demographics]
        member: wikisection_en_city_train.json
        split: train
      - <<: *wikisection
        member: wikisection_en_city_validation.json
        split: validation
      - <<: *wikisection
        member: wikisection_en_city_test.json
        split: test

backbones:
  gpt2:
    model: openai-community/gpt2
    revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e
    pooling: eot

encoders:
  # The paper gives no CL settings; these are from the same authors' BBScore code.
  cl-paper:
    kind: cl
    dimension: 8
    dropout: 0
    learning_rate: 1.0e-4
    epochs: 1
    batch_size: 32
    pin: 1
  # Appendix B and Figure 5. The batch size and the use of triplets are our reading.
  sp-paper:
    kind: sp
    dimension: 32
    optimizer: sgd
    learning_rate: 1.0e-9
    weight_decay: 0
    epochs: 100
    batch_size: 32
    triplets: true
    shrinkage: 1.0e-7
    fix_scale: false
  # Ours, for comparison.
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
