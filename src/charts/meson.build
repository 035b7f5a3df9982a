charts_sources = files(
  'hl-chart.c',
  'hl-chart-export.c',
  'hl-describe-finding.c',
  'hl-draw.c',
  'hl-palette.c',
)

subdir('graph')
subdir('heat')
subdir('source')

charts_needs = [report_dep, pangocairo_dep, json_dep, sourceview_dep]
charts_dep = declare_dependency(
  link_with: static_library('hl-charts', charts_sources, dependencies: charts_needs),
  dependencies: charts_needs,
)
