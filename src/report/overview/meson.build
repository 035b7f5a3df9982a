report_sources += files(
  'hl-finding-advice.c',
  'hl-finding-words.c',
  'hl-finding.c',
  'hl-findings.c',
  'hl-memory-findings.c',
  'hl-overview-section.c',
  'hl-overview.c',
)

subdir('findings')
subdir('sections')
