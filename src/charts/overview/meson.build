charts_sources += files(
  'hl-describe-finding.c',
  'hl-overview-chart.c',
)
