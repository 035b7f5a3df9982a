base_sources = files(
  'hl-child.c',
  'hl-error.c',
  'hl-file.c',
  'hl-forest.c',
  'hl-heap.c',
  'hl-index-table.c',
  'hl-locale.c',
  'hl-mapped-files.c',
  'hl-memory.c',
  'hl-output.c',
  'hl-parallel.c',
  'hl-path-kinds.c',
  'hl-pipeline.c',
  'hl-plain-text.c',
  'hl-sort.c',
  'hl-string-table.c',
  'hl-strv.c',
  'hl-text.c',
  'hl-tree-table.c',
)

base_needs = [gio_dep, math_dep, declare_dependency(include_directories: src_include)]
base_dep = declare_dependency(
  link_with: static_library('hl-base', base_sources, dependencies: base_needs),
  dependencies: base_needs,
)
