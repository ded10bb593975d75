<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>io.github.latscope</id>
  <name>latscope</name>
  <summary>See how long each CPU waits for memory</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      A live memory-latency profiler. It draws a heatmap of each CPU's latency and timelines of each socket's memory,
      from the processor's counters where they exist and from a timed probe elsewhere.
    </p>
    <p>It also maps the cache hierarchy, says whether a program is memory-bound, and makes pictures for reports.</p>
  </description>
  <launchable type="desktop-id">io.github.latscope.desktop</launchable>
  <provides>
    <binary>latscope</binary>
    <mediatype>application/x-latscope</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
