<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/source">
    <file>style.css</file>
    <file>hl-branches-view.ui</file>
    <file>hl-flow-view.ui</file>
    <file>hl-source-view.ui</file>
  </gresource>
</gresources>
