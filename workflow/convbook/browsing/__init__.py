"""A results folder as a notebook sees it: `convbook.load_results`."""
