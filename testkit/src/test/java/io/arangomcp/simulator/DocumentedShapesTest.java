package io.arangomcp.simulator;

import static io.arangomcp.simulator.Conditions.recorded;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.arangomcp.testkit.ArangoHttp;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replies that depend on a server's state cannot be replayed, so their shapes are compared. */
final class DocumentedShapesTest extends SimulatorFixture {
  /** Where ArangoDB's source disagrees with its description, the simulator follows the source. */
  private static final Pattern DESCRIPTION_IS_WRONG =
      Pattern.compile(
          String.join(
              "|",
              // AutoRebalance.h: these are doubles.
              ".*/(targetWeight/\\d|targetSize/\\d|imbalance): number found.*",
              // RestAdminClusterHandler: an id is a string, and the two counts are inside the
              // result.
              ".*/collection: string found.*",
              ": required property '(pending|todo)MoveShards'.*",
              // Only errors have a number.
              ": required property 'errorNum'.*"));

  @Override
  Simulator.Builder configure(Simulator.Builder builder) {
    return builder.cluster(true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          GET  | /_admin/cluster/rebalance              |
          POST | /_admin/cluster/rebalance              | {'version': 1, 'moveLeaders': true}
          GET  | /_admin/cluster/maintenance/PRMR-0001  |
          PUT  | /_admin/cluster/maintenance/PRMR-0001  | {'mode': 'normal'}
          GET  | /_api/cluster/endpoints                |
          GET  | /_admin/server/role                    |
          GET  | /_admin/status                         |
          GET  | /_admin/time                           |
          """)
  void aReplyFitsItsSchema(String method, String path, String body) throws IOException {
    root.put("/_admin/cluster/maintenance/PRMR-0001", json("{'mode': 'maintenance'}")).ok();
    JsonNode paths = Json.read(Files.readAllBytes(recorded("openapi-3.12.json"))).path("paths");
    String template = path.replace("PRMR-0001", "{DB-Server-ID}");
    JsonNode operation =
        paths.has(template) ? paths.path(template) : paths.path("/_db/{database-name}" + template);

    ArangoHttp.Reply reply = root.send(method, path, body == null ? null : json(body));

    JsonNode schema =
        operation
            .path(method.toLowerCase(Locale.ROOT))
            .at("/responses/" + reply.status() + "/content/application~1json/schema");
    assertThat(schema).as("the schema for %s", reply).isNotEmpty();
    assertThat(
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(schema)
                .validate(reply.ok()))
        .map(Object::toString)
        .allMatch(DESCRIPTION_IS_WRONG.asMatchPredicate());
  }

  @Test
  void hotBackupsAnswerAsRecorded() throws IOException {
    ArangoHttp.Reply created = root.post("/_admin/backup/create", Map.of("label", "nightly"));
    Map<String, JsonNode> id = Map.of("id", created.ok().at("/result/id"));

    assertShape("RestBackupCreateBackup", created);
    assertShape("RestBackupListBackup", root.post("/_admin/backup/list", Map.of()));
    assertShape("RestBackupRestoreBackup", root.post("/_admin/backup/restore", id));
    assertShape("RestBackupDeleteBackup", root.post("/_admin/backup/delete", id));
  }

  @Test
  void shardsAnswerAsRecorded() throws IOException {
    assertShape("RestGetShardsWithDetails", root.get("/_api/collection/a/shards?details=true"));
    assertShape(
        "RestGetResponsibleShardExample",
        root.put("/_api/collection/a/responsibleShard", Map.of("_key", "k")));
  }

  private static void assertShape(String name, ArangoHttp.Reply live) throws IOException {
    JsonNode expected =
        Files.readAllLines(recorded("http-3.12.jsonl")).stream()
            .filter(line -> line.contains('"' + name + '"'))
            .map(line -> Json.object(line).at("/exchanges/0/response"))
            .findFirst()
            .orElseThrow();

    assertThat(live.status()).as(name).isEqualTo(expected.path("status").asInt());
    assertThat(shape("", live.json())).as(name).isEqualTo(shape("", expected.path("body")));
  }

  /** The type at each path. Names with a digit in them are ids, and count as one. */
  private static Map<String, String> shape(String path, JsonNode value) {
    Map<String, String> types = new TreeMap<>(Map.of(path, value.getNodeType().name()));
    value.forEachEntry(
        (name, child) -> types.putAll(shape(path + "/" + name.replaceAll(".*\\d.*", "*"), child)));
    return types;
  }
}
