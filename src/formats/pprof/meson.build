formats_sources += files(
  'hl-pprof-binaries.c',
  'hl-pprof-fields.c',
  'hl-pprof-locations.c',
  'hl-pprof-message.c',
  'hl-pprof-reader.c',
)

readers += 'pprof'
