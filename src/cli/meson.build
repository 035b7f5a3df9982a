cli_sources = files(
  'hl-cli.c',
  'hl-json.c',
  'hl-report.c',
)

subdir('source')
subdir('heat')
subdir('graph')
subdir('convert')

cli_needs = [model_dep, charts_dep]
cli_dep = declare_dependency(
  link_with: static_library('hl-cli', cli_sources, dependencies: cli_needs),
  dependencies: cli_needs,
)
