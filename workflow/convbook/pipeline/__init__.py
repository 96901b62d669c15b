"""What runs the experiments: settings, recipes, the store, jobs and Quarto."""
