support_needs = [formats_dep, analysis_dep, declare_dependency(include_directories: '..')]
support_dep = declare_dependency(
  link_with: static_library('hl-test', 'hl-test.c', dependencies: support_needs),
  dependencies: support_needs,
)
