package io.arangomcp.tools.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Json;
import io.arangomcp.gate.arguments.Parameter;
import io.arangomcp.gate.policy.Effect;
import io.arangomcp.gate.tool.Exposure;
import io.arangomcp.gate.tool.Tool;
import io.arangomcp.testing.Sandbox;
import io.arangomcp.testkit.Recordings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Holds our table of the HTTP API to ArangoDB's documents, and to our tools. */
class RouteTableTest {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private static List<Route> handled(Route.Handling handling) {
    return Route.all().stream().filter(route -> route.handling() == handling).toList();
  }

  @Test
  void hasEveryOperationOfBothVersionsAndNothingElse() throws IOException {
    Set<String> described = new HashSet<>();
    Set<String> parameters = new HashSet<>();
    for (int version : List.of(3, 4)) {
      Optional<Path> file = Recordings.openApi(version);
      assumeTrue(file.isPresent(), "ARANGODB_RECORDINGS is not set");
      for (Map.Entry<String, JsonNode> path :
          Json.parse(Files.readAllBytes(file.get())).path("paths").properties()) {
        path.getValue()
            .forEachEntry(
                (method, operation) -> {
                  Route route = Route.find(operation.path("operationId").asText()).orElseThrow();
                  assertThat(route.method()).isEqualToIgnoringCase(method);
                  assertThat(path.getKey().replaceAll("^/_db/[^/]+|#.*", ""))
                      .isEqualTo(route.path());
                  described.add(route.id());
                  List<String> names = new ArrayList<>(new Described(operation).bodyFields());
                  operation.path("parameters").forEach(one -> names.add(one.path("name").asText()));
                  names.forEach(name -> parameters.add(route.id() + " " + name));
                });
      }
    }

    assertThat(Route.all()).extracting(Route::id).containsExactlyInAnyOrderElementsOf(described);
    assertThat(
            Route.all().stream()
                .flatMap(
                    route ->
                        route.parameters().stream()
                            .map(permitted -> permitted.replaceAll("^\\?|>.*", ""))
                            .filter(name -> !name.equals("*") && !name.equals(Route.BODY))
                            .map(name -> route.id() + " " + name)))
        .isSubsetOf(parameters);
  }

  @Test
  void agreesWithTheToolsThatItNames() {
    sandbox.start("admin");
    Exposure exposure = sandbox.sidecar().gate().exposure();
    Map<Tool.Confirmation, List<String>> words =
        Map.of(
            Tool.Confirmation.NONE, List.of(),
            Tool.Confirmation.CONDITIONAL, List.of("sometimes"),
            Tool.Confirmation.HUMAN, List.of("always"));

    assertThat(Route.all().stream().flatMap(route -> route.tools().stream()))
        .allMatch(name -> exposure.find(name).isPresent());
    for (Route route : handled(Route.Handling.TWIN)) {
      Tool<?> twin = exposure.find(route.tools().getFirst()).orElseThrow();
      assertThat(route.operation()).as(route.id()).isEqualTo(twin.policy().effect());
      assertThat(route.confirmation()).as(route.id()).isEqualTo(words.get(twin.confirmation()));
      assertThat(route.parameters().stream().map(pair -> pair.replaceAll(".*>|\\..*", "")))
          .as(route.id())
          .filteredOn(_ -> !route.id().equals("replaceDocuments"))
          .isSubsetOf(twin.parameters().stream().map(Parameter::name).toList());
      assertThat(route.parameters().stream().map(pair -> pair.replaceAll(">.*", "")))
          .as(route.id())
          .containsAll(route.pathParameters());
    }
  }

  @Test
  void refusesWholeFamiliesOfRoutes() {
    assertThat(Route.all())
        .filteredOn(
            route ->
                route
                    .path()
                    .matches(
                        "/(_api/(transaction|cursor|job|replication|wal|foxx|tasks|aqlfunction|batch)|_admin/execute|_open)\\b.*"))
        .hasSizeGreaterThan(50)
        .isSubsetOf(handled(Route.Handling.REFUSED));
    assertThat(handled(Route.Handling.REFUSED))
        .allSatisfy(route -> assertThat(route.refusal()).isNotBlank());
  }

  @Test
  void permitsNoParameterThatChangesWhatARawOperationIs() {
    for (Route route : handled(Route.Handling.RAW)) {
      assertThat(route.category()).isNotNull();
      assertThat(route.parameters())
          .as(route.id())
          .noneMatch(
              name ->
                  name.matches(
                      "\\??(overwrite.*|onlyget|dropCollections?|isSystem|all|schema|silent|isRestore|skipDocumentValidation|options|\\*)"));
    }
    assertThat(handled(Route.Handling.RAW))
        .filteredOn(route -> route.operation() == Effect.READ && !route.method().equals("GET"))
        .extracting(Route::id)
        .containsExactlyInAnyOrder("getDocuments", "getResponsibleShard");
    assertThat(handled(Route.Handling.RAW))
        .filteredOn(route -> route.method().equals("DELETE") && route.confirmation().isEmpty())
        .extracting(Route::id)
        .containsExactlyInAnyOrder("deleteAqlQueryCache", "deleteAqlQueryPlanCache");
  }
}
