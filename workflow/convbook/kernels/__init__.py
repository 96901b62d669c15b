"""Windows, fixed kernels and pooling: what a convolution is, before any training."""
