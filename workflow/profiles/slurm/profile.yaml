# For a SLURM cluster; see docs/cluster.md. Every partition, account and time limit is here.
# So is all memory, but that of a model which the configuration names: give it a `memory_gb` there.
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
    # gpu_model: a100 # docs/cluster.md says how much GPU memory the preset paper needs
    runtime: 720
  causal_read: *gpu
  score_perplexity: *gpu
  score_detectors: *gpu
  cost: *gpu
  fast_generate: *gpu
  fast_train: *gpu
  ood_tune: *gpu
  ood_tune_authors: *gpu
  ood_generate: *gpu
  ood_dropout: *gpu
  ood_authors: *gpu

  filter_score: &saved_model
    <<: *gpu
    mem_mb: 8000 * attempt
  documents_score: *saved_model
  causal_baseline: *saved_model
  fast_teach: *saved_model
  fast_score: *saved_model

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
  ood_fit: &states
    runtime: 240 * attempt
  ood_score: *states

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
  ood_tune_authors: *cores
  ood_generate: *cores
  ood_dropout: *cores
  ood_authors: *cores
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
