# What the two chapters say. These values are compared with; no experiment reads them.

# The chapters' own settings, in groups. Where ours is a list, it must include the value.
# "drawing", "data", "task", "net" and "loop" are measured on what is in use.
settings:
  data: {data.digits: true, data.examples: 1797, digits.test_share: 0.25, digits.split_seed: 0}
  target:
    data.digits: true
    data.examples: 1797
    digits.split_seed: 0
    task.target: ["5", "6", "7", "8", "9"]
  source: {task.source: ["0", "1", "2", "3", "4"]}
  digits: {data.digits: true}
  target_classes: {data.digits: true, task.target: ["5", "6", "7", "8", "9"]}
  net:
    cnn.widths: [16, 32]
    net.as_set: true
    net.layers:
      - Conv2d kernel_size=3 padding=1
      - ReLU
      - MaxPool2d kernel_size=2 stride=2
      - Conv2d kernel_size=3 padding=1
      - ReLU
      - MaxPool2d kernel_size=2 stride=2
      - Flatten
      - Dropout
      - Linear
  training:
    loop.usual: true
    cnn.dropout: 0.25
    cnn.optimiser: adam
    cnn.learning_rate: 0.002
    cnn.momentum: 0.9
    cnn.epochs: 40
    cnn.batch_size: 64
  seed: {cnn.seed: 0}
  few: {transfer.sizes: 20}
  all: {transfer.sizes: 448}
  duck:
    drawing.shape: [32, 32]
    drawing.duck_pixels: 289
    duck.shades.body: 1.0
    duck.shades.sky: 0.56
    duck.shades.eye: 0.0
  goals: {kernel_learning.loss_goal: 0.001, kernel_learning.weight_goal: 0.05}
  step_0.05: {kernel_learning.step_sizes: 0.05}
  step_0.1: {kernel_learning.step_sizes: 0.1}
  step_0.2: {kernel_learning.step_sizes: 0.2}
  step_0.3: {kernel_learning.step_sizes: 0.3}
  marking: {marking.steps: 3000}
  marking_0.2: {marking.step_sizes: 0.2}

# Settings that a chapter leaves open, and that we chose for the test of a claim. Under another
# value, a failure would be that value's and not the chapter's.
choices:
  usual: {marking.usual_step_size: 0.1, marking.learned_share: 0.9}
  standard: {marking.learned_share: 0.9}
  equal_steps: {transfer.steps: 280}
  control: {fading.shuffled: 0}
  tuning: {transfer.head_steps: 20, transfer.tuning_rate: 0.0005}

# How the ledger names a difference, where a key and its value would not be plain.
in_words:
  data.digits: other images
  data.examples: other images
  task.source: other source classes
  task.target: other target classes
  loop.usual: another training loop
  net.as_set: another net
  net.layers: another net

# A row gives `published` as printed, and `needs`, the groups of settings that it rests on. Then
#   read: [file, column or key, which rows]       a number, compared within `tolerance` if given
#   judge: subject.function                       a function in that subject's claims.py
# `accuracy: true` counts the row among the published accuracies.
claims:
  - {id: D1, claim: Inputs in a 224×224 colour image, published: "150,528", read: [probes, inputs]}
  - id: D1
    claim: Weights of a dense layer of 1,000 units on it (about)
    published: "150,000,000"
    tolerance: 5000000
    read: [probes, dense_weights]
  - {id: D1, claim: Weights of 64 kernels of 3×3 on it, published: "1,728", read: [probes, conv_weights]}
  - id: D2
    claim: The operation is a sum over the window, and the output size is ⌊(n + 2p − k)/s⌋ + 1
    judge: kernels.formulas
  - {id: D3, claim: Weights of one 3×3 filter on colour, published: "27", read: [probes, filter_weights]}
  - id: D3
    claim: A filter makes one map; a layer has filters × (k² × channels + 1) parameters at any image size
    judge: kernels.layer_sizes
  - {id: D4, claim: Weight sharing makes a layer equivariant to translation, judge: kernels.equivariance}
  - id: D5
    claim: Flattening throws the geometry away, so shuffled pixels hurt a CNN and not a dense net
    needs: [data, net, training]
    judge: cnn.geometry
  - {id: D6, claim: Max pooling has no parameters and halves height and width, judge: kernels.pool_size}
  - {id: D6, claim: Max pooling gives a little invariance to a one-pixel shift, judge: kernels.invariance}
  - id: D7
    claim: Two poolings multiply the width that a window covers (about)
    published: "4"
    judge: kernels.widening
  - id: D8
    claim: A learned convolution of stride 2 can stand in for pooling
    needs: [data, net, training]
    judge: cnn.stride
  - {id: D9, claim: Each Sobel kernel answers to transitions in its own direction, judge: kernels.direction}
  - {id: D9, claim: The mean kernel blurs, judge: kernels.blur}
  - {id: D10, claim: The chapter's figures show the sum that it defines, judge: kernels.flip}
  - {id: D11, claim: Parameters of the CNN, published: "6,090", needs: [digits, net], read: [cnn_curves, parameters]}
  - &d11
    id: D11
    claim: Training accuracy
    published: "0.9985"
    accuracy: true
    tolerance: 0.01  # four or five test images, for other processors
    needs: [data, net, training, seed]
    read: [cnn_curves, train_accuracy]
  - {<<: *d11, claim: Test accuracy, published: "0.9867", read: [cnn_curves, test_accuracy]}
  - id: D12
    claim: Several first-layer filters become oriented contrast detectors
    needs: [data, net, training]
    judge: cnn.edge_filters
  - &d13_count
    id: D13
    claim: Parameters trained from scratch
    published: "5,445"
    needs: [target_classes, net]
    read: [transfer_published, parameters, {claim: D13, regime: scratch}]
  - <<: *d13_count
    claim: Parameters trained with a frozen backbone
    published: "645"
    read: [transfer_published, parameters, {claim: D13, regime: frozen}]
  - {id: D13, claim: Frozen trains roughly a tenth as many, published: "0.1", needs: [target_classes, net], judge: transfer.share}
  - &run
    id: D13
    claim: Test accuracy from scratch
    published: "0.9844"
    accuracy: true
    tolerance: 0.01
    needs: [source, target, net, training, seed]
    read: [transfer_published, accuracy, {claim: D13, regime: scratch}]
  - <<: *run
    claim: Test accuracy with a frozen backbone
    published: "0.9598"
    read: [transfer_published, accuracy, {claim: D13, regime: frozen}]
  - {<<: *run, id: D14, claim: "Test accuracy, 20 examples, scratch", published: "0.4107",
     read: [transfer_published, accuracy, {claim: D14, regime: scratch, n_train: 20}]}
  - {<<: *run, id: D14, claim: "Test accuracy, 20 examples, frozen", published: "0.6808",
     read: [transfer_published, accuracy, {claim: D14, regime: frozen, n_train: 20}]}
  - {<<: *run, id: D14, claim: "Test accuracy, 50 examples, scratch", published: "0.7768",
     read: [transfer_published, accuracy, {claim: D14, regime: scratch, n_train: 50}]}
  - {<<: *run, id: D14, claim: "Test accuracy, 50 examples, frozen", published: "0.8906",
     read: [transfer_published, accuracy, {claim: D14, regime: frozen, n_train: 50}]}
  - {<<: *run, id: D14, claim: "Test accuracy, 100 examples, scratch", published: "0.9420",
     read: [transfer_published, accuracy, {claim: D14, regime: scratch, n_train: 100}]}
  - {<<: *run, id: D14, claim: "Test accuracy, 100 examples, frozen", published: "0.9107",
     read: [transfer_published, accuracy, {claim: D14, regime: frozen, n_train: 100}]}
  - {<<: *run, id: D14, claim: "Test accuracy, 448 examples, scratch", published: "0.9844",
     read: [transfer_published, accuracy, {claim: D14, regime: scratch, n_train: 448}]}
  - {<<: *run, id: D14, claim: "Test accuracy, 448 examples, frozen", published: "0.9621",
     read: [transfer_published, accuracy, {claim: D14, regime: frozen, n_train: 448}]}
  - &sweep
    id: D15
    claim: The curves of frozen and scratch cross
    needs: [source, target, net, training, few, all, equal_steps]
    judge: transfer.curves_cross
  - {<<: *sweep, claim: Transfer pays when the target's data are few, judge: transfer.pays_when_few}
  - &fading
    id: D16
    claim: With distant tasks fine-tuning beats frozen
    needs: [target, net, training, equal_steps, tuning]
    judge: transfer.tuning_beats_frozen
  - {<<: *fading, claim: It does so at the price of more data, judge: transfer.tuning_needs_data}
  - <<: *fading
    id: D17
    claim: Transfer fades as the domains grow apart
    needs: [target, net, training, equal_steps, control]
    judge: transfer.fades
  - {<<: *fading, id: D17, claim: First the deeper layers must be tuned, judge: transfer.tuning_comes_first}
  - {<<: *fading, id: D17, claim: Far enough out scratch is best, judge: transfer.scratch_wins_far_out}
  - id: K1
    claim: At step size 0.2 the kernel becomes the edge kernel
    published: loss 0.35 at first, under 0.001 after 319 steps; weights within 0.05 after 806
    needs: [duck, goals, step_0.2]
    judge: duck.converges
  - id: K2
    claim: Halving the step size doubles the steps
    published: 638 and 1,613 steps at 0.1; twice that at 0.05
    needs: [duck, goals, step_0.2, step_0.1, step_0.05]
    judge: duck.halving
  - id: K3
    claim: The gradients shrink as the output nears the target
    needs: [duck, step_0.2]
    judge: duck.settles
  - id: K4
    claim: At step size 0.3 the loss explodes
    published: billions in a few dozen steps
    needs: [duck, step_0.3]
    judge: duck.explodes
  - id: K4
    claim: There is a cutoff, above which no step size works
    published: just under 0.25
    needs: [duck]
    judge: duck.cutoff
  - {id: K5, claim: Averaging the loss makes one step size work on any image, judge: duck.any_image}
  - {id: K6, claim: One 3×3 kernel cannot mark the duck, needs: [duck, standard], judge: duck.one_kernel}
  - {id: K6, claim: One kernel cannot see enough around the eye, needs: [duck], judge: duck.blind_at_the_eye}
  - {id: K7, claim: Parameters of the three layers (40 + 148 + 37), published: "225", judge: duck.parameters}
  - {id: K7, claim: Side of every map, published: "32", needs: [duck], judge: duck.map_side}
  - {id: K7, claim: Side of the receptive field, published: "7", read: [marking_controls, receptive_field]}
  - {id: K8, claim: "Without ReLU, three layers do nothing that one 7×7 kernel could not", judge: duck.linear}
  - {id: K9, claim: ReLU passes the gradient only where its input was positive, judge: duck.gate}
  - id: K10
    claim: The three-layer net learns to mark the duck
    published: 735 right (loss 0.43) at first, 1,004 (0.028) after 500 steps, 1,008 after 3,000
    needs: [duck, marking, usual]
    judge: duck.learns
  - id: K11
    claim: Other starts end about as well, with different hidden maps
    needs: [duck, marking, usual]
    judge: duck.other_starts
  - id: K12
    claim: A start can die at step size 0.2, with all of layer 2 below zero
    published: stays at 735 right
    needs: [duck, marking, marking_0.2]
    judge: duck.dead_relu
