report_sources = files(
  'hl-cells.c',
  'hl-describe-programs.c',
  'hl-describe.c',
  'hl-format.c',
  'hl-function-columns.c',
  'hl-function-rows.c',
  'hl-json.c',
  'hl-label.c',
  'hl-report.c',
  'hl-search.c',
  'hl-site-name.c',
)

subdir('graph')
subdir('heat')
subdir('timeline')
subdir('stacks')
subdir('branches')
subdir('source')
subdir('compare')
subdir('overview')

report_needs = [analysis_dep]
report_dep = declare_dependency(
  link_with: static_library('hl-report', report_sources, dependencies: report_needs),
  dependencies: report_needs,
)
