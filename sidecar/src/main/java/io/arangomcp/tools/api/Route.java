package io.arangomcp.tools.api;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.arangomcp.common.Lazy;
import io.arangomcp.common.Texts;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Effect;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One row of {@code api/operations.txt}, whose head explains the columns.
 *
 * @param path without the database, and with {@code {name}} for a parameter
 * @param fixed the query parameters that every request has
 * @param serverWide whether it is sent to {@code _system}, and so needs rights there
 */
record Route(
    String id,
    String method,
    String path,
    Map<String, String> fixed,
    boolean serverWide,
    List<String> classes,
    List<String> confirmation,
    List<String> relation,
    List<String> parameters) {
  static final String BODY = "_body";

  private static final String SYSTEM = "/_db/_system";
  private static final Lazy<Map<String, Route>> TABLE = new Lazy<>(Route::readTable);

  enum Handling {
    RAW,
    TWIN,
    REFUSED
  }

  static Collection<Route> all() {
    return TABLE.get().values();
  }

  static Optional<Route> find(String id) {
    return Optional.ofNullable(TABLE.get().get(id));
  }

  Handling handling() {
    if (classes.getFirst().equals("refused")) {
      return Handling.REFUSED;
    }
    return relation.contains("as") ? Handling.TWIN : Handling.RAW;
  }

  /** Its twin, the tools whose work it does, or those to use in its place. */
  List<String> tools() {
    return relation.stream().skip(1).toList();
  }

  /** Not for one that is refused. */
  Effect operation() {
    return Effect.valueOf(classes.getFirst().toUpperCase(Locale.ROOT));
  }

  /** Only for a raw one. */
  Category category() {
    return Category.valueOf(classes.getLast().toUpperCase(Locale.ROOT));
  }

  /** Only for one that is refused. It completes "because ...". */
  String refusal() {
    return requireNonNull(pairsIn("/api/refusals.txt").get(classes.getLast()), id);
  }

  List<String> segments() {
    return List.of(path.substring(1).split("/"));
  }

  List<String> pathParameters() {
    return segments().stream().flatMap(segment -> parameterIn(segment).stream()).toList();
  }

  static Optional<String> parameterIn(String segment) {
    return segment.startsWith("{")
        ? Optional.of(segment.substring(1, segment.length() - 1))
        : Optional.empty();
  }

  private static Map<String, Route> readTable() {
    Map<String, Route> routes = new LinkedHashMap<>();
    rowsOf("/api/operations.txt").map(Route::parse).forEach(route -> routes.put(route.id(), route));
    return Collections.unmodifiableMap(routes);
  }

  /** A table of two columns. */
  static Map<String, String> pairsIn(String table) {
    return rowsOf(table)
        .map(row -> row.split(" \\| ", 2))
        .collect(toMap(row -> row[0], row -> row[1]));
  }

  private static Stream<String> rowsOf(String table) {
    return Texts.resource(table).lines().filter(line -> !line.isBlank() && !line.startsWith("#"));
  }

  private static Route parse(String line) {
    List<List<String>> columns =
        Stream.of((line + "|||").split("\\|", -1))
            .map(column -> Stream.of(column.split(" ")).filter(word -> !word.isEmpty()).toList())
            .toList();
    List<String> address = List.of(columns.get(1).getLast().split("[?&]"));
    Map<String, String> fixed = new LinkedHashMap<>();
    address.stream()
        .skip(1)
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> fixed.put(pair[0], pair[1]));
    return new Route(
        columns.get(0).getFirst(),
        columns.get(1).getFirst(),
        address.getFirst().replace(SYSTEM, ""),
        fixed,
        address.getFirst().startsWith(SYSTEM),
        columns.get(2),
        columns.get(3),
        columns.get(4),
        columns.get(5));
  }
}
