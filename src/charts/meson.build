charts_sources = files(
  'hl-chart-export.c',
  'hl-chart.c',
  'hl-dot.c',
  'hl-draw.c',
  'hl-function-look.c',
  'hl-label-paint.c',
  'hl-palette.c',
  'hl-placement.c',
  'hl-plain-chart.c',
  'hl-svg.c',
)

subdir('graph')
subdir('heat')
subdir('timeline')
subdir('stacks')
subdir('branches')
subdir('source')
subdir('flow')
subdir('overview')

charts_needs = [report_dep, pangocairo_dep, yajl_dep, gmodule_dep]
charts_dep = declare_dependency(
  link_with: static_library('hl-charts', charts_sources, dependencies: charts_needs),
  dependencies: charts_needs,
)
