"""What runs the experiments: settings, files, jobs and Quarto."""
