report_sources += files(
  'hl-describe-finding.c',
)
