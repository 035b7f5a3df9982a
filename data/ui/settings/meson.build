ui_resources += gnome.compile_resources('hl-settings-resources', 'settings.gresource.xml',
  c_name: 'hl_settings_ui',
)
