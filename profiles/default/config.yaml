# Snakemake reads this file on every run.
rerun-incomplete: true  # after an interruption, redo the jobs that were cut short
rerun-triggers: mtime   # the least that it allows: a job's path already says all that it rests on
quiet: reason           # which would always be a missing file; each job's message says why
scheduler: greedy       # the default solver starts a process for every decision
show-failed-logs: true  # end a failed run with its cause

# Before it reads the Snakefile, Snakemake refuses an empty --configfile and a key with a dot, and
# has no option for either. So let convbook be the only reader; no rule uses Snakemake's `config`.
__use_yte__: true
__definitions__:
  - from snakemake import cli
  - from snakemake.settings import types
  - from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry
  - "cli.parse_config = lambda arguments: {}"
  - "types.load_configfile = lambda path: {}"

# Tell a build in a few lines. The plugin comes with convbook; a checkout also runs without either.
?if LoggerPluginRegistry().is_installed("convbook"):
  logger: convbook
