package io.arangomcp.console;

import java.util.regex.Pattern;

/** The console's paths. What varies goes in the query, so that a path is never a visitor's text. */
final class Routes {
  static final String HOME = "/console";
  static final String REQUEST = "/console/request";
  static final String CHANGES = "/console/changes";
  static final String UNDO_PREVIEW = "/console/undo-preview";
  static final String UNDO = "/console/undo";
  static final String SCHEMA = "/console/schema";
  static final String STATUS = "/console/status";
  static final String CONNECT = "/console/connect";
  static final String SIGN_IN = "/console/sign-in";
  static final String SIGN_OUT = "/console/sign-out";
  static final String OIDC_START = "/console/oidc/start";
  static final String OIDC_CALLBACK = "/console/oidc/callback";
  static final String ENTER = "/console/enter";
  static final String REOPEN = "/console/reopen";
  static final String STYLE = "/console/console.css";
  static final String SCRIPT = "/console/console.js";
  static final String ICON = "/console/icon.svg";

  private static final Pattern PAGE =
      Pattern.compile("/console/(changes|schema|status|connect|request\\?id=[0-9a-f]{1,64})");

  private Routes() {}

  static String request(String id) {
    return REQUEST + "?id=" + id;
  }

  /** Where to go after signing in. Anything but one of the console's own pages means home. */
  static String pageOrHome(String wanted) {
    return PAGE.matcher(wanted).matches() ? wanted : HOME;
  }
}
