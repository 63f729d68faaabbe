# What decides whether people's or ChatGPT's answers get the lower SPM: docs/hc3.md.
#
#   bridgescore run hc3 detection --config data_dir=DIR

run: hc3
note: >-
  Stand-ins: 309 WikiSection articles to fit and choose on, where the paper has 2,165; and two of
  HC3's five sources, with 300 questions of medicine.
data_dir: data
seeds: [0, 1, 2]

documents: {corpora: []} # the experiments need no score of each whole text

corpora:
  wikisection:
    sources:
      - path: wikisection/wikisection_withSections.val.txt
        url: https://raw.githubusercontent.com/rosewang2008/language_modeling_via_stochastic_processes/2c99a7534e7d73bfaf2b4592c63ab8fd8b6d1559/data/wikisection/wikisection_withSections.val.txt
        sha256: 70da365007bddb51d9e96af4a5038dc7f47a95aa314c2dbaee33fcf035b1779e
        format: wikisection
        split: train
  hc3:
    sources:
      - path: hc3/wiki_csai.jsonl
        url: https://huggingface.co/datasets/Hello-SimpleAI/HC3/resolve/4d0ff18143b5a7e1b1e79beb540c04549d1e59d3/wiki_csai.jsonl
        sha256: 4f78105c72e7edd3b619b3b44abac1e6f8bdb42211f22e43191d4dae889e1968
        format: hc3
      - path: hc3/medicine.jsonl
        url: https://huggingface.co/datasets/Hello-SimpleAI/HC3/resolve/4d0ff18143b5a7e1b1e79beb540c04549d1e59d3/medicine.jsonl
        sha256: 7141b0f5b3477543e95e24a2b268f46c375b08703a390e9a04ff69f5193caa28
        format: hc3
        limit: 900 # questions and answers
    split: {test: 0.6, validation: 0.5}

backbones:
  gpt2: &gpt2
    model: openai-community/gpt2
    revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e
    pooling: eot
  gpt2-mean: {<<: *gpt2, pooling: mean} # as in the authors' earlier code
  minilm:
    model: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    pooling: mean
  e5:
    model: intfloat/e5-small-v2
    revision: ffb93f3bd4047442299a41ebb6fa998a38507c52
    pooling: mean

encoders:
  cl-paper: # the authors' recipe
    <<: &on_cities {train_on: [wikisection], test_on: [hc3]}
    kind: cl
    dimension: 8
    dropout: 0
    learning_rate: 1.0e-4
    epochs: 9 # as many steps as their one epoch, on a ninth of the articles
    batch_size: 32
    pin: 1
  cl: {<<: *on_cities, kind: cl, dimension: 8, epochs: 12}
  sp: {<<: *on_cities, kind: sp, dimension: 8, epochs: 30}
  linear: {<<: *on_cities, kind: linear, dimension: [8, 16], ridge: [0.1, 0.3, 1.0]}
