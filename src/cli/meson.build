cli_sources = files(
  'hl-cli-calls.c',
  'hl-cli-diff.c',
  'hl-cli-export-overview.c',
  'hl-cli-export.c',
  'hl-cli-findings.c',
  'hl-cli-functions.c',
  'hl-cli-info.c',
  'hl-cli-options.c',
  'hl-cli-record.c',
  'hl-cli.c',
  'hl-nearest.c',
)

commands += ['info', 'functions', 'calls']
exports += 'overview'
subdir('source')
subdir('heat')
subdir('graph')
commands += ['findings', 'diff', 'export']
subdir('convert')
commands += 'record'

cli_needs = [model_dep, charts_dep]
cli_dep = declare_dependency(
  link_with: static_library('hl-cli', cli_sources, dependencies: cli_needs),
  dependencies: cli_needs,
)
