analysis_sources += files('hl-findings.c', 'hl-own-lines.c', 'hl-summary.c')
