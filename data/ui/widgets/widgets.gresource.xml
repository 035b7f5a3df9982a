<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/widgets">
    <file>hl-canvas-view.ui</file>
    <file>hl-table.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
