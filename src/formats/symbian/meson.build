formats_sources += files(
  'hl-symbian-container.c',
  'hl-symbian-gfc.c',
  'hl-symbian-header.c',
  'hl-symbian-itt.c',
  'hl-symbian-maps.c',
  'hl-symbian-reader.c',
  'hl-symbian-recorder.c',
  'hl-symbian-relay.c',
  'hl-symbian-segments.c',
  'hl-symbian-stream.c',
  'hl-symbian-symbol-files.c',
  'hl-symbian-symbols.c',
  'hl-symbian-threads.c',
  'hl-symbian-words.c',
)

readers += 'symbian'
