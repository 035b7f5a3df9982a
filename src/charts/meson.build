charts_sources = files(
  'hl-chart-export.c',
  'hl-chart.c',
  'hl-draw.c',
  'hl-palette.c',
  'hl-plain-chart.c',
  'hl-svg.c',
)

subdir('graph')
subdir('heat')
subdir('overview')
subdir('source')

charts_needs = [report_dep, pangocairo_dep, json_dep, gmodule_dep]
charts_dep = declare_dependency(
  link_with: static_library('hl-charts', charts_sources, dependencies: charts_needs),
  dependencies: charts_needs,
)
