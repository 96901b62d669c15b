"""Train the candidates, and choose among them without looking at what will score them."""
