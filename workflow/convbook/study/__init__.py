"""Scratch, frozen or fine-tuned, on a folder of images."""
