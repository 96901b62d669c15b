# snakemake --profile profiles/slurm; docs/clusters.md says how these figures were measured.
executor: slurm
jobs: 100
latency-wait: 60  # shared file systems show new files late
default-resources:
  mem_mb: 1500
  runtime: 10  # minutes
set-resources:
  mark_duck: {runtime: 60}
  picture_mark: {runtime: 60}
  encode_images: {mem_mb: 6000, runtime: 60}
  find_relatives: {mem_mb: 4000, runtime: 30}
  fit_heads: {mem_mb: 4000, runtime: 30}
  train_scratch: {mem_mb: 4000, runtime: 60}
  train_pretrained: {mem_mb: 6000, runtime: 120}
  export_model: {mem_mb: 4000, runtime: 60}
  apply_model: {runtime: 60}
