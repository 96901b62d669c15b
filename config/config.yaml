# Every setting, at its default. A file given with --configfile needs only the keys that it changes.
# Changing a value that a chapter states turns the claims that rest on it to "not tested".

results: results     # output folder; name another to keep a variant beside the original
store_limit_gb: 2    # past this, .convbook/store drops the oldest results that no folder shows

seeds: 20            # repeats of each digits experiment; four times as many halve the intervals
seeds_per_job: 10    # fewer spread the seeds over more cores; each job starts in about 3 seconds
device: cpu          # where the repeats train: cpu, cuda, or auto for a GPU only where it may help

statistics:          # changing these retrains nothing
  confidence: 0.95   # level of every interval
  resamples: 2000    # bootstrap draws; more only steadies the last digit

digits:
  dataset:           # other images: a folder of classes, or of IDX files; empty means the digits
  examples: 2000     # use at most this many images, with the classes in proportion
  side: 28           # larger images are scaled down to this, 8 to 64; time grows with its square
  test_share: 0.25   # share of the images kept for testing
  split_seed: 0      # seed of both stratified splits

kernels:
  image: 17          # the image that the fixed kernels are shown on, counted from 0

cnn:                 # the net and its training, also for transfer; its layers are in small_cnn
  widths: [16, 32]   # filters in the two convolutions
  dropout: 0.25      # share of the head's inputs dropped at each step
  optimiser: adam    # adam, adamw or sgd
  learning_rate: 0.002
  momentum: 0.9      # of sgd; for adam and adamw it is their β1
  epochs: 40
  batch_size: 64
  seed: 0            # seed of the chapter's single runs

transfer:
  source_classes:    # by name, as in [0, 1, 2]; empty means all that the target leaves
  target_classes:    # likewise; with both empty, the source takes the first half
  sizes: [10, 20, 50, 100, 200, 448]  # target examples, up to half of the target's images
  steps: 280         # steps for every size under "equal steps"; 280 is 40 epochs of all 448
  head_steps: 20     # fine-tuning trains the new head alone for this long
  tuning_rate: 0.0005  # then the last block joins at this rate; keep it under learning_rate
  curve_size: 20     # accuracy against steps is recorded at the size nearest to this

fading:              # transfer to a target that is moved away from its source
  shuffled: [0, 0.125, 0.25, 0.5, 1]  # share of the target's pixels that change places
  sizes: [10, 100]   # target examples, up to a quarter of the target's images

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

bit_depth:           # bits in use in your 16-bit files, such as 12; empty finds that out

picture:             # for `snakemake picture`: any picture file
mask:                # optional, of the same shape: light where the net should answer 1
own_picture:
  size: 48           # longest side after scaling, 8 to 128; time grows with its square
  cutoff_shares: [0.2, 0.4, 0.8, 0.98, 1.02, 1.25]  # step sizes, as multiples of its cutoff

images:              # for `snakemake study`: a folder with one folder for each class
labels:              # a table of file names and labels; empty takes the classes from the folders
label_column:        # its column of labels, by heading or by number from 1, if that is not plain
study:
  backbone:          # a timm model, then the only one used; empty tries MobileNetV3 and DINOv2
  weights:           # a local weights file for that model; empty downloads them once
  image_size:        # side of a frozen backbone's input; empty suits it to the images
  device: auto       # cpu, cuda or auto
  group_by_subfolder:  # true or false; empty keeps subfolders together if there are enough
  test_share:        # set aside for the score; empty cross-validates, or takes 0.2 of 3,000 or more
  val_share:         # set aside for choosing the model; likewise
  sizes: 5           # points on the learning curves, at most
  repeats: 3         # runs at each point; cross-validation makes three at least
  head_penalty:      # L2 penalty of a frozen backbone's head; empty lets validation choose
  tuned_blocks:      # fine-tune only this many of the backbone's last blocks; empty means all
  tuning_size:       # side of the input for fine-tuning; empty means 64 to 112, by the images' size
  tuning_rate: 0.0003
  tuning_epochs: 4
  scratch_size: 32   # side of the scratch net's input; raise it if fine detail decides the class
  scratch_epochs: 30  # both kinds of epochs taper off beyond 2,000 training images
  mirror: true       # nets train on mirrored images where a trial shows it to help; false for never
