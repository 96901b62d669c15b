# A preview, and the tests' workload: snakemake --cores 4 --configfile config/quick.yaml
results: results/quick
seeds: 2
seeds_per_job: 2
cnn:
  epochs: 3
transfer:
  sizes: [10, 20, 100]
  steps: 20
  head_steps: 5
fading:
  shuffled: [0, 1]
  sizes: [10, 20]
marking:
  step_sizes: [0.1, 0.4, 1.6]
  starts: 12
  steps: 300
study:
  backbone: mobilenetv3_small_100.lamb_in1k
  image_size: 96
  sizes: 2
  repeats: 2
  tuning_epochs: 2
  scratch_size: 16
  scratch_epochs: 3
