cli_sources += files('hl-cli-tree.c', 'hl-export-flame.c', 'hl-export-graph.c')
commands += 'tree'
exports += ['graph', 'flame', 'tree']
