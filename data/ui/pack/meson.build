ui_resources += gnome.compile_resources('pack-resources', 'pack.gresource.xml',
  c_name: 'hl_pack',
)
