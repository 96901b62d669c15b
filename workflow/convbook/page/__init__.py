"""What the Quarto sources call. It reads results and writes Markdown."""
