formats_sources += files(
  'hl-pprof-message.c',
  'hl-pprof-reader.c',
)

readers += 'pprof'
