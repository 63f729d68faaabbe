# A short run of the out-of-distribution experiment: docs/tv-score.md.
#
#   bridgescore run ood-demo ood ood_tasks

run: ood-demo

ood:
  note: >-
    Demo: DistilGPT2 on 140 made-up questions from model-written templates, not the paper's model
    or data.
  sets:
    arithmetic: &arithmetic {shift: in, package: bridgescore, path: examples/arithmetic.jsonl}
    measures: &measures {shift: near, package: bridgescore, path: examples/measures.jsonl}
    algebra: {shift: far, package: bridgescore, path: examples/algebra.jsonl}
  models:
    distilgpt2: {model: distilbert/distilgpt2, revision: 2290a62682d06624634c1f46a6ad5be0f47f38aa}
  epochs: 2
  dropout_passes: 2
  tasks:
    untuned: {sample: 20, sets: {arithmetic: *arithmetic, measures: *measures}}
