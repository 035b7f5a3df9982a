cli_sources += files('hl-export-flame.c', 'hl-export-graph.c')
exports += ['graph', 'flame']
