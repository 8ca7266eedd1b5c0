package io.arangomcp.config;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Settings on one topic. Declaring one here gets it parsed, checked and documented. */
public final class SettingGroup {
  private final String title;
  private final List<Setting<?>> settings = new ArrayList<>();

  SettingGroup(String title) {
    this.title = title;
  }

  /** A setting that is declared once it has its help. */
  interface Undocumented<T> {
    Setting<T> help(String help);
  }

  /** {@code names} may list other names after the setting's own, split by spaces. */
  <T> Undocumented<T> add(String names, @Nullable String fallback, Function<String, T> parser) {
    return help ->
        declared(new Setting<>(List.of(names.split(" ", -1)), fallback, false, parser, help));
  }

  Setting<String> secret(String name, String help) {
    return secret(name, text -> text, help);
  }

  <T> Setting<T> secret(String name, Function<String, T> parser, String help) {
    return declared(new Setting<>(List.of(name), null, true, parser, help));
  }

  private <T> Setting<T> declared(Setting<T> setting) {
    settings.add(setting);
    return setting;
  }

  public String title() {
    return title;
  }

  public List<Setting<?>> settings() {
    return List.copyOf(settings);
  }
}
