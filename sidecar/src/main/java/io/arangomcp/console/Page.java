package io.arangomcp.console;

/**
 * What a signed-in operator is shown, before the frame is put around it.
 *
 * @param watches whether it reloads itself every few seconds
 */
record Page(int status, Section section, Html body, boolean watches) {
  enum Section {
    APPROVALS(
        Routes.HOME,
        "Approvals",
        "Calls that run only once a person agrees.",
        "M12 3l8 3v6c0 4.5-3.2 7.8-8 9-4.8-1.2-8-4.5-8-9V6zM8.5 12l2.5 2.5 4.5-5"),
    CHANGES(
        Routes.CHANGES,
        "Changes",
        "Recent writes that can still be taken back.",
        "M9 14L4 9l5-5M4 9h10a5.5 5.5 0 010 11h-3"),
    SCHEMA(
        Routes.SCHEMA,
        "Schema",
        "Collections, and the edges that link them.",
        "M3 4h7v6H3zM14 14h7v6h-7zM6.5 10v7H14M10 7h7.5v7"),
    STATUS(
        Routes.STATUS,
        "Status",
        "The database, and the rules that assistants are held to.",
        "M3 12h4l3-7 4 14 3-7h4"),
    CONNECT(
        Routes.CONNECT,
        "Connect",
        "Settings for MCP clients. Put your own secrets where the angle brackets are.",
        "M9 3v5M15 3v5M6 8h12v3a6 6 0 01-12 0zM12 17v4");

    final String path;
    final String title;
    final String subtitle;
    final String icon;

    Section(String path, String title, String subtitle, String icon) {
      this.path = path;
      this.title = title;
      this.subtitle = subtitle;
      this.icon = icon;
    }
  }

  Page(Section section, Html body) {
    this(200, section, body, false);
  }
}
