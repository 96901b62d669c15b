"""From an edit to its answer: a build's summary, `convbook compare` and `convbook watch`."""
