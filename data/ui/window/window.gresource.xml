<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/window">
    <file>style.css</file>
    <file>hl-workspace.ui</file>
  </gresource>
</gresources>
