# Every setting, at its default. A file given with --configfile needs only the keys that it changes.
# Changing a value that a chapter states turns the claims that rest on it to "not tested".

results: results     # output folder; name another to keep a variant beside the original

seeds: 20            # repeats of each digits experiment; four times as many halve the intervals
seeds_per_job: 10    # nets trained at once; 10 suits a CPU core, 100 or more a GPU
device: cpu          # where the repeats train: cpu, cuda or auto

statistics:          # changing these retrains nothing
  confidence: 0.95   # level of every interval
  resamples: 2000    # bootstrap draws; more only steadies the last digit

digits:
  test_share: 0.25   # share of the 1,797 digits kept for testing
  split_seed: 0      # seed of both stratified splits

kernels:
  image: 17          # the digit that the fixed kernels are shown on, 0 to 1796

cnn:                 # the net and its training, also used for transfer
  widths: [16, 32]   # filters in the two convolutions
  dropout: 0.25      # share of the head's inputs dropped at each step
  learning_rate: 0.002
  epochs: 40
  batch_size: 64
  seed: 0            # seed of the chapter's single runs

transfer:
  sizes: [10, 20, 50, 100, 200, 448]  # target examples, 5 to 448
  steps: 280         # steps for every size under "equal steps"; 280 is 40 epochs of all 448
  head_steps: 20     # fine-tuning trains the new head alone for this long
  tuning_rate: 0.0005  # then the last block joins at this rate; keep it under learning_rate
  curve_size: 20     # accuracy against steps is recorded at the size nearest to this

fading:              # transfer to a target that is moved away from its source
  shuffled: [0, 0.125, 0.25, 0.5, 1]  # share of the target's pixels that change places
  sizes: [10, 100]   # target examples, 5 to 224; the source trains on the rest of the 448

duck:
  drawing:           # a text file like config/duck.txt; empty means that file
  shades:            # brightness, 0 to 1, of each symbol in the drawing
    sky: 0.56        # .
    water: 0.35      # ~
    body: 1.0        # #
    beak: 0.8        # >
    eye: 0.0         # o

kernel_learning:
  step_sizes: [0.05, 0.1, 0.2, 0.3]
  cutoff_shares: [0.98, 1.02]  # further step sizes, as multiples of the predicted cutoff
  steps: 20000       # length of each run; raise it if a run ends before its goals
  loss_goal: 0.001   # steps are counted until the loss is under this,
  weight_goal: 0.05  # and until every weight is this near the edge kernel's
  seed: 0

marking:             # the three-layer net that marks the duck
  step_sizes: [0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6]
  usual_step_size: 0.1  # the one that the text follows; the chapter does not give it
  starts: 32         # random starts at each step size
  steps: 3000
  learned_share: 0.9  # "learned" means fixing this share of the errors of a constant answer

bit_depth:           # bits in use in your 16-bit grey files, such as 12; empty means all 16

picture:             # for `snakemake picture`: any picture file
mask:                # optional, of the same shape: light where the net should answer 1
own_picture:
  size: 48           # longest side after scaling, 8 to 128; time grows with its square
  cutoff_shares: [0.2, 0.4, 0.8, 0.98, 1.02, 1.25]  # step sizes, as multiples of its cutoff

images:              # for `snakemake study`: a folder with one folder for each class
study:
  backbone: mobilenetv3_large_100.ra_in1k  # a timm model; docs/own-data.md compares some
  weights:           # a local weights file for that model; empty downloads them once
  image_size: 224    # side of the backbone's input; time grows with its square
  device: auto       # cpu, cuda or auto
  group_by_subfolder: false  # true keeps each subfolder (one specimen, say) in one split
  test_share: 0.2    # ignored for a folder that has its own test split
  val_share: 0.2     # likewise
  sizes: 5           # points on the learning curves, at most
  repeats: 3         # runs at each point, each with its own subset and start
  head_penalty: 100  # L2 penalty of the new head; raise it for noisy labels
  tuned_blocks: 2    # fine-tuning trains this many of the backbone's last blocks
  tuning_rate: 0.0003
  tuning_epochs: 5
  scratch_size: 32   # side of the scratch net's input; raise it if fine detail decides the class
  scratch_epochs: 30  # both kinds of epochs taper off beyond 2,000 training images
  mirror: true       # the scratch net may train on mirrored images; false for text or digits
