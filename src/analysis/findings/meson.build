analysis_sources += files('hl-findings.c', 'hl-line-changes.c', 'hl-own-lines.c', 'hl-summary.c')
