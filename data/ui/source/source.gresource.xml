<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/source">
    <file>hl-source-view.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
