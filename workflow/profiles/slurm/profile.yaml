# For a SLURM cluster; see docs/cluster.md. Every partition, account, memory and time limit is here.
# Downloads, of models too, are local rules: they run where Snakemake does, on the login node.
executor: slurm
jobs: 100 # in the queue at a time
local-cores: 2
retries: 2 # each `attempt` gets more memory
keep-going: true
rerun-incomplete: true
latency-wait: 60 # seconds for a file to show on a shared file system

default-resources:
  slurm_partition: cpu
  # slurm_account: my-project # default: your usual one
  mem_mb: 2000 * attempt
  runtime: 60 * attempt # minutes

set-resources:
  embed: &gpu
    slurm_partition: gpu
    gpu: 1
    mem_mb: 8000 * attempt
    runtime: 720
  filter_score: *gpu
  documents_score: *gpu
  causal_read: *gpu
  causal_baseline: *gpu
  fast_generate: *gpu
  fast_teach: *gpu
  fast_train: *gpu
  fast_score: *gpu
  score_perplexity: *gpu
  score_detectors: *gpu
  cost: *gpu
  ood_tune: *gpu
  ood_generate: *gpu
  ood_dropout: *gpu

  train: &long
    mem_mb: 6000 * attempt
    runtime: 240 * attempt
  fit_coherence: *long
  causal_probes: *long
  findings_fit: *long
  fast_model: *long
  ablate: *long
  parse: *long
  train_classifier: *long
  train_grid: *long
  train_unified: *long
  ood_fit: *long
  ood_score: *long

# These rules would otherwise ask for every core.
set-threads:
  embed: &cores 2
  filter_score: *cores
  documents_score: *cores
  fast_train: *cores
  score_perplexity: *cores
  score_detectors: *cores
  cost: *cores
  ood_tune: *cores
  ood_generate: *cores
  ood_dropout: *cores
  timing: 1

# Jobs of seconds share a place in the queue: those that feed each other, and so many such chains.
groups:
  read: text
  segment: text
  split: documents
  overlap: documents
  permute: copies
  perturb: copies
  list_rated: copies
  encode: encode
  fit_covariance: encode
  score: scores
  score_cosine: scores
  score_length: scores
  measure: scores
  tables: report
  summary: report
  filter_keep: keep
group-components:
  text: 4
  copies: 4
  scores: 4
  report: 2
  keep: 8
