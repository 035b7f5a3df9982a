ui_sources = files(
  'hl-canvas-view.c',
  'hl-stack-menu.c',
  'hl-view.c',
)

subdir('widgets')
subdir('window')
subdir('opening')
subdir('record')
subdir('pack')
subdir('functions')
subdir('settings')
subdir('overview')
subdir('graph')
subdir('stacks')
subdir('heat')
subdir('timeline')
subdir('source')
subdir('branches')
subdir('flow')

ui_needs = [model_dep, charts_dep, gtk_dep, adwaita_dep]
ui_dep = declare_dependency(
  link_with: static_library('hl-ui', ui_sources, dependencies: ui_needs),
  dependencies: ui_needs,
)
