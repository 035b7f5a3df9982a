<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="heatline">
  <schema id="io.github.heatline.Heatline" path="/io/github/heatline/Heatline/">
    <key name="window-width" type="i">
      <default>1300</default>
      <summary>Width of the window</summary>
    </key>
    <key name="window-height" type="i">
      <default>800</default>
      <summary>Height of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="sidebar-width" type="i">
      <default>400</default>
      <summary>Width of the function list</summary>
    </key>
    <key name="panel-height" type="i">
      <default>260</default>
      <summary>Height of the panel under the function list</summary>
    </key>
    <key name="companion-width" type="i">
      <default>440</default>
      <summary>Width of the source beside another view</summary>
    </key>
    <key name="percent" type="b">
      <default>true</default>
      <summary>Show costs as percentages</summary>
    </key>
    <key name="short-names" type="b">
      <default>true</default>
      <summary>Shorten function names</summary>
    </key>
    <key name="source-beside" type="b">
      <default>false</default>
      <summary>Show the source beside the other views</summary>
    </key>
    <key name="show-timeline" type="b">
      <default>true</default>
      <summary>Show the timeline</summary>
    </key>
    <key name="source-show-jumps" type="b">
      <default>false</default>
      <summary>Draw unconditional jumps beside the source</summary>
    </key>
    <key name="flame-bottom-up" type="b">
      <default>false</default>
      <summary>Start the flame graph from the innermost functions</summary>
    </key>
    <key name="flame-color" type="s">
      <choices>
        <choice value="origin"/>
        <choice value="object"/>
        <choice value="cost"/>
      </choices>
      <default>'origin'</default>
      <summary>What the colors of frames tell</summary>
    </key>
    <key name="flame-fold-start" type="b">
      <default>true</default>
      <summary>Leave out the frames above main and a thread’s entry</summary>
    </key>
    <key name="graph-nodes" type="i">
      <range min="10" max="200"/>
      <default>40</default>
      <summary>Most functions in the call graph</summary>
    </key>
    <key name="heat-scale" type="s">
      <choices>
        <choice value="absolute"/>
        <choice value="row"/>
        <choice value="column"/>
        <choice value="log"/>
      </choices>
      <default>'absolute'</default>
      <summary>What the colors of the heat table compare</summary>
    </key>
    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="source-dirs" type="as">
      <default>[]</default>
      <summary>Folders to search for source files</summary>
    </key>
    <key name="path-mappings" type="a(ss)">
      <default>[]</default>
      <summary>Pairs of a path prefix in a profile and the folder that stands for it here</summary>
    </key>
    <key name="own-code" type="as">
      <default>[]</default>
      <summary>Functions, files, folders, packages and objects that are your own code</summary>
    </key>
    <key name="library-code" type="as">
      <default>[]</default>
      <summary>Functions, files, folders, packages and objects that are libraries</summary>
    </key>
    <key name="editor-command" type="s">
      <default>''</default>
      <summary>Command that opens a source file in an editor</summary>
    </key>
    <key name="record-plan" type="(aayayaaybbbb)">
      <default>([], b'', [], false, false, false, false)</default>
      <summary>What was recorded last</summary>
      <description>The command, its folder, and an empty list where version 1.0 had its environment; then whether to sample, to simulate caches, to simulate branches and to record waits.</description>
    </key>
    <key name="record-base" type="ay">
      <default>b''</default>
      <summary>The recording that the next one of the same plan is compared with</summary>
    </key>
    <key name="derived-events" type="as">
      <default>[]</default>
      <summary>Definitions of derived events</summary>
    </key>
  </schema>
</schemalist>
