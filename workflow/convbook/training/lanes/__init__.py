"""The tuned path: backpropagation written out, for the kinds of layer that the chapter uses.

Begin with layers.py, then loop.py. They stand on vector.py and sums.py, while layout.py and
trainer.py bring a torch net into their form.
"""
