profile_sources = files(
  'hl-activity.c',
  'hl-builder-absorb.c',
  'hl-builder-details.c',
  'hl-builder-events.c',
  'hl-builder-finish.c',
  'hl-builder-functions.c',
  'hl-builder.c',
  'hl-core-sums.c',
  'hl-details.c',
  'hl-elapsed.c',
  'hl-event.c',
  'hl-formula.c',
  'hl-function-names.c',
  'hl-function-traits.c',
  'hl-inliners.c',
  'hl-main-event.c',
  'hl-name-steps.c',
  'hl-packing.c',
  'hl-profile.c',
  'hl-samples.c',
  'hl-short-names.c',
  'hl-system-code.c',
  'hl-thread-states.c',
)

profile_needs = [base_dep]
profile_dep = declare_dependency(
  link_with: static_library('hl-profile', profile_sources, dependencies: profile_needs),
  dependencies: profile_needs,
)
