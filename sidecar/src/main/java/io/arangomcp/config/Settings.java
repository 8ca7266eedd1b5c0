package io.arangomcp.config;

import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Every setting's value. Flags beat the environment, which beats {@code .env}, which beats the
 * named connection. All values are parsed on loading, so a bad one stops start-up and not a later
 * call.
 */
public final class Settings {
  public static final List<SettingGroup> GROUPS =
      List.of(
          ConnectionSettings.GROUP,
          ServerSettings.GROUP,
          IdentitySettings.GROUP,
          PolicySettings.GROUP,
          LimitSettings.GROUP,
          ScriptSettings.GROUP,
          WorkerSettings.GROUP,
          TemplateSettings.GROUP,
          WriteSettings.GROUP,
          ConsoleSettings.GROUP,
          EmbeddingSettings.GROUP,
          FileSettings.GROUP,
          StateSettings.GROUP,
          LogSettings.GROUP,
          TelemetrySettings.GROUP,
          ProvisionSettings.GROUP);

  /** The Compose file reads this from the same {@code .env}. */
  private static final String COMPOSE_PORT = "MCP_HTTP_PORT";

  private record Source(String name, Map<String, String> values) {}

  /** Where a value was given: a lower rank wins. */
  record Given(String variable, String text, int rank, String source) {}

  private final List<Source> sources = new ArrayList<>();
  private final Map<String, Object> values = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private final Path directory;

  private Settings(Path directory) {
    this.directory = directory;
  }

  /**
   * @param flags what the command line set, by variable name
   * @param directory where {@code .env} and the connections file are looked for
   */
  public static Settings load(
      Map<String, String> flags, Map<String, String> environment, Path directory) {
    Settings settings = new Settings(directory);
    Set<String> known = new TreeSet<>(Set.of(COMPOSE_PORT));
    all().forEach(setting -> known.addAll(setting.spellings()));
    settings.addSource("the command line", flags);
    settings.addSource("the environment", environment);
    Path dotEnv = directory.resolve(".env");
    if (Files.isRegularFile(dotEnv)) {
      settings.addSource(dotEnv.toString(), DotEnvFile.read(dotEnv, environment, known));
    }
    settings.addNamedConnection();
    all().forEach(settings::parse);
    settings.warnOfUnknownNames(known);
    return settings;
  }

  private static Stream<Setting<?>> all() {
    return GROUPS.stream().flatMap(group -> group.settings().stream());
  }

  /** The value of a setting that has a default or is required. */
  public <T> T get(Setting<T> setting) {
    return find(setting)
        .orElseThrow(
            () -> new SettingsException(setting.name() + " is not set. " + setting.help()));
  }

  @SuppressWarnings(
      "unchecked") // Only parse(Setting) stores values, each from its setting's parser.
  public <T> Optional<T> find(Setting<T> setting) {
    return Optional.ofNullable((T) values.get(setting.name()));
  }

  /** These settings, as if this one, which has no default, were not given. */
  public Settings without(Setting<?> setting) {
    Settings others = new Settings(directory);
    others.sources.addAll(sources);
    others.warnings.addAll(warnings);
    others.values.putAll(values);
    others.values.remove(setting.name());
    return others;
  }

  /** A path from a setting, which is relative to the working folder. */
  public Path resolve(Path path) {
    return directory.resolve(path);
  }

  /** A variable that another setting's value names, from the environment or {@code .env}. */
  public Optional<String> variable(String name) {
    return sources.stream()
        .map(source -> source.values().getOrDefault(name.toUpperCase(Locale.ROOT), ""))
        .filter(text -> !text.isBlank())
        .findFirst();
  }

  /** What the operator should hear about, though it does not stop start-up. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** Where the setting was given, if anywhere. An empty value counts only if nothing else does. */
  Optional<Given> given(Setting<?> setting) {
    List<Given> found = new ArrayList<>();
    for (int rank = 0; rank < sources.size(); rank++) {
      Source source = sources.get(rank);
      for (String variable : setting.spellings()) {
        String text = source.values().get(variable);
        if (text != null) {
          found.add(new Given(variable, text, rank, source.name()));
        }
      }
    }
    List<Given> filled = found.stream().filter(given -> !given.text().isBlank()).toList();
    if (setting.secret() && filled.size() > 1 && filled.get(0).rank() == filled.get(1).rank()) {
      throw new SettingsException(
          "Set only one of " + filled.get(0).variable() + " and " + filled.get(1).variable() + ".");
    }
    return (filled.isEmpty() ? found : filled).stream().findFirst();
  }

  private void addSource(String name, Map<String, String> variables) {
    Map<String, String> upperCased = new HashMap<>();
    // Reversed order lets the upper-case spelling win when a name is given in two cases.
    new TreeMap<>(variables)
        .reversed()
        .forEach((variable, text) -> upperCased.put(variable.toUpperCase(Locale.ROOT), text));
    sources.add(new Source(name, upperCased));
  }

  private void addNamedConnection() {
    parse(ConnectionSettings.CONNECTION);
    parse(ConnectionSettings.CONNECTIONS_FILE);
    Optional<String> name = find(ConnectionSettings.CONNECTION);
    Path file = directory.resolve(get(ConnectionSettings.CONNECTIONS_FILE));
    if (name.isEmpty()
        && given(ConnectionSettings.CONNECTIONS_FILE).isEmpty()
        && !Files.exists(file)) {
      return;
    }
    Map<String, String> connection = new HashMap<>(ConnectionsFile.read(file, name, warnings::add));
    // One server's password must never be completed with another's user name.
    if (ConnectionSettings.CREDENTIALS.stream().anyMatch(this::isFilled)) {
      ConnectionSettings.CREDENTIALS.forEach(credential -> connection.remove(credential.name()));
    }
    if (name.isPresent() && isFilled(ConnectionSettings.HOSTS)) {
      Given hosts = given(ConnectionSettings.HOSTS).orElseThrow();
      warnings.add(
          "%s in %s overrides the url of connection %s."
              .formatted(hosts.variable(), hosts.source(), Json.quote(name.get())));
    }
    addSource(file.toString(), connection);
  }

  boolean isFilled(Setting<?> setting) {
    return given(setting).filter(given -> !given.text().isBlank()).isPresent();
  }

  private void parse(Setting<?> setting) {
    if (!isFilled(setting)) {
      if (setting.fallback() != null) {
        values.put(setting.name(), setting.parser().apply(setting.fallback()));
      }
      return;
    }
    Given given = given(setting).orElseThrow();
    try {
      values.put(
          setting.name(),
          setting
              .parser()
              .apply(setting.secret() ? secretText(setting, given) : given.text().strip()));
    } catch (IllegalArgumentException e) {
      // A URL may carry a password.
      String shown =
          setting.secret() || given.text().contains("@") ? "" : ", not " + Json.quote(given.text());
      throw new SettingsException(
          "%s (from %s) must be %s%s."
              .formatted(given.variable(), given.source(), e.getMessage(), shown));
    }
  }

  private String secretText(Setting<?> setting, Given given) {
    if (setting.names().contains(given.variable())) {
      return given.text();
    }
    String secret = TextFiles.read(given.variable(), directory.resolve(given.text().strip()));
    if (secret.isBlank()) {
      throw new IllegalArgumentException("a file that is not empty");
    }
    // Blank lines after it are no part of it, but a space in its own line may be.
    secret = secret.replaceFirst("[\\r\\n]\\s*+\\z", "");
    if (Texts.hasInvisibleEnd(secret)) {
      warnings.add(
          "The secret in %s starts or ends with a space or an invisible character, which counts as part of it."
              .formatted(given.variable()));
    }
    return secret;
  }

  private void warnOfUnknownNames(Set<String> known) {
    sources.stream()
        .flatMap(source -> source.values().keySet().stream())
        .filter(name -> name.startsWith("MCP_") && !known.contains(name))
        .distinct()
        .sorted()
        .forEach(
            name ->
                warnings.add(
                    name + " is not a setting and is ignored." + Texts.suggestion(name, known)));
  }
}
