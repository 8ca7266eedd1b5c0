package io.arangomcp.config;

/** The administrator's login, which a serving sidecar never uses. */
public final class ProvisionSettings {
  static final SettingGroup ALL = new SettingGroup("Provisioning");

  static final Setting<String> USERNAME =
      ALL.add("ARANGO_ADMIN_USERNAME", "root", Parsers::text)
          .help("The administrator that `provision` logs in as.");
  public static final Setting<String> PASSWORD =
      ALL.secret(
          "ARANGO_ADMIN_PASSWORD",
          "That administrator's password. Only `provision` and `doctor --self-test` use it.");

  private ProvisionSettings() {}

  public static Login.Password administrator(Settings settings) {
    return new Login.Password(settings.get(USERNAME), settings.get(PASSWORD));
  }
}
