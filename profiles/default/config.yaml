# Snakemake reads this file on every run.
rerun-incomplete: true  # after an interruption, redo the jobs that were cut short
scheduler: greedy       # the default solver starts a process for every decision
show-failed-logs: true  # end a failed run with its cause
