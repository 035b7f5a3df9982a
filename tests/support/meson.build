support_dep = declare_dependency(
  link_with: static_library('hl-test', 'hl-test.c', dependencies: [formats_dep, analysis_dep]),
  include_directories: include_directories('..'),
  dependencies: [formats_dep, analysis_dep],
)
