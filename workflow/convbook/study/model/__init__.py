"""The exported model: writing it, and labelling images with it."""
