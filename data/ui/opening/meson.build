ui_resources += gnome.compile_resources('opening-resources', 'opening.gresource.xml',
  c_name: 'hl_opening',
)
