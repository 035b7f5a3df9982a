ui_resources += gnome.compile_resources('hl-icon-resources', 'icons.gresource.xml', c_name: 'hl_icons')

icon_dir = get_option('datadir') / 'icons/hicolor'
install_data('apps' / app_id + '.svg', install_dir: icon_dir / 'scalable/apps')
install_data('apps' / app_id + '-symbolic.svg', install_dir: icon_dir / 'symbolic/apps')
