ui_resources += gnome.compile_resources('overview-resources', 'overview.gresource.xml',
  c_name: 'hl_overview',
)
