<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/overview">
    <file>style.css</file>
    <file>hl-overview-view.ui</file>
  </gresource>
</gresources>
