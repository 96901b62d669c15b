"""Transfer from a source task to a target: the chapter's runs, and a fair comparison."""
