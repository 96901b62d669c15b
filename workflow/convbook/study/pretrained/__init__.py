"""Networks that were trained on other images, and the features that they give."""
