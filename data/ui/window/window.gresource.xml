<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/window">
    <file>style.css</file>
    <file>hl-export-button.ui</file>
    <file>hl-filter-bar.ui</file>
    <file>hl-window.ui</file>
    <file>hl-workspace.ui</file>
    <file>properties.ui</file>
  </gresource>
  <gresource prefix="/io/github/heatline/Heatline/example">
    <file compressed="true">crew.c</file>
    <file compressed="true">mix.h</file>
    <file compressed="true">crew.out-01</file>
    <file compressed="true">crew.out-02</file>
    <file compressed="true">crew.out-03</file>
    <file compressed="true">crew.out-04</file>
  </gresource>
</gresources>
