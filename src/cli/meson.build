cli_sources = files(
  'hl-cli-calls.c',
  'hl-cli-code.c',
  'hl-cli-export.c',
  'hl-cli-functions.c',
  'hl-cli-heat.c',
  'hl-cli-info.c',
  'hl-cli-options.c',
  'hl-cli-record.c',
  'hl-cli.c',
  'hl-nearest.c',
)

subdir('overview')
subdir('source')
subdir('branches')
subdir('flow')
subdir('heat')
subdir('timeline')
subdir('graph')
subdir('stacks')
subdir('compare')
subdir('convert')
subdir('pack')

# In the order of the help.
commands += [
  'info', 'functions', 'calls', 'lines', 'branches', 'loops', 'instructions', 'blocks', 'heat',
  'tree', 'findings', 'diff', 'export', 'convert', 'pack', 'record',
]
exports += ['overview', 'source', 'branches', 'loops', 'flow', 'heat', 'timeline', 'graph', 'flame', 'tree']

cli_needs = [model_dep, charts_dep]
cli_dep = declare_dependency(
  link_with: static_library('hl-cli', cli_sources, dependencies: cli_needs),
  dependencies: cli_needs,
)
