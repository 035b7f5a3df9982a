formats_sources += files('hl-folded-reader.c')

readers += 'folded'
