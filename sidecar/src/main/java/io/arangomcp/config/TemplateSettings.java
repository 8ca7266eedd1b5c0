package io.arangomcp.config;

import java.nio.file.Path;

/** Where query templates are kept. */
public final class TemplateSettings {
  static final SettingGroup ALL = new SettingGroup("Query templates");

  public static final Setting<Path> DIR =
      ALL.add("MCP_TEMPLATES_DIR", null, Path::of)
          .help(
              "A folder of your own templates, one JSON file a category, for the toolset template. See templates.md.");
  public static final Setting<Path> SAVED_DIR =
      ALL.add("MCP_SAVED_TEMPLATES_DIR", null, Path::of)
          .help(
              "The folder that save-template writes to. If unset, the folder saved in MCP_TEMPLATES_DIR.");

  private TemplateSettings() {}
}
