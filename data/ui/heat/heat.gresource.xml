<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/heat">
    <file>hl-heat-path-bar.ui</file>
    <file>hl-heat-toolbar.ui</file>
    <file>hl-heat-view.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
