ui_resources += gnome.compile_resources('graph-resources', 'graph.gresource.xml', c_name: 'hl_graph')
