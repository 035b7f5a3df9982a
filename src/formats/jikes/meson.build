formats_sources += files(
  'hl-bytecode.c',
  'hl-class-file.c',
  'hl-classpath.c',
  'hl-java-names.c',
  'hl-jikes-build.c',
  'hl-jikes-classes.c',
  'hl-jikes-counts.c',
  'hl-jikes-files.c',
  'hl-jikes-line.c',
  'hl-jikes-reader.c',
)
readers += 'jikes'
