analysis_sources = files(
  'hl-address-sums.c',
  'hl-allocation-sites.c',
  'hl-call-costs.c',
  'hl-call-tree.c',
  'hl-components.c',
  'hl-frame-sums.c',
  'hl-function-map.c',
  'hl-function-match.c',
  'hl-function-order.c',
  'hl-hiding.c',
  'hl-inclusive.c',
  'hl-inlining.c',
  'hl-own-code.c',
  'hl-part-costs.c',
  'hl-projection-build.c',
  'hl-projection-details.c',
  'hl-projection.c',
  'hl-stack-filter.c',
  'hl-thread-match.c',
  'hl-totals.c',
  'hl-track-pieces.c',
  'hl-tree-shape.c',
  'hl-tree-walk.c',
  'hl-view-options.c',
)

subdir('code')
subdir('functions')
subdir('graph')
subdir('heat')
subdir('timeline')
subdir('stacks')
subdir('branches')
subdir('source')
subdir('flow')
subdir('compare')
subdir('overview')

analysis_needs = [profile_dep, binary_dep]
analysis_dep = declare_dependency(
  link_with: static_library('hl-analysis', analysis_sources, dependencies: analysis_needs),
  dependencies: analysis_needs,
)
