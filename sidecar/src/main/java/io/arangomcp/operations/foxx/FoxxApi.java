package io.arangomcp.operations.foxx;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.access.Database;
import io.arangomcp.arango.Request;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.io.ByteArrayOutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** ArangoDB's management of the Foxx services in one database. */
public record FoxxApi(Database database) {
  /** One entry of the list. Name and version are empty if the manifest has none. */
  public record Mounted(String mount, String name, String version, boolean development) {
    static Mounted of(JsonNode entry) {
      return new Mounted(
          entry.path("mount").asText(),
          entry.path("name").asText(""),
          entry.path("version").asText(""),
          entry.path("development").asBoolean());
    }

    public String title() {
      return name.isEmpty() ? "a service with no name" : (name + " " + version).strip();
    }
  }

  /** Why services cannot be listed or installed here, if they cannot. */
  public Optional<String> whyUnavailable() {
    if (!database.server().version().hasJavaScript()) {
      return Optional.of("ArangoDB " + database.server().version().text() + " has no Foxx");
    }
    int status = database.server().fetch(Request.get("_api", "foxx")).status();
    return status == 403 || status == 501
        ? Optional.of(
            "Foxx or its management API is switched off on the server (--foxx.enable, --foxx.api, --javascript.enabled)")
        : Optional.empty();
  }

  /** Refuses a database where services cannot be managed. */
  static FoxxApi available(Database database) {
    FoxxApi foxx = new FoxxApi(database);
    Optional<String> reason = foxx.whyUnavailable();
    if (reason.isPresent()) {
      throw Failure.ofTool(reason.get() + ". Nothing was changed.");
    }
    return foxx;
  }

  /** By mount, without ArangoDB's own. */
  public List<Mounted> all() {
    return database
        .inspect(Request.get("_api", "foxx"))
        .valueStream()
        .map(Mounted::of)
        .filter(service -> !service.mount().startsWith("/_"))
        .sorted(Comparator.comparing(Mounted::mount))
        .toList();
  }

  public Optional<Mounted> at(String mount) {
    return all().stream().filter(service -> service.mount().equals(mount)).findFirst();
  }

  ServiceZip download(String mount) {
    Request request = Request.post("_api", "foxx", "download").parameter("mount", mount).harmless();
    return new ServiceZip(
        "the service at " + mount, database.server().fetch(request).orThrow().bytes());
  }

  ServiceOptions options(String mount) {
    return ServiceOptions.of(database.inspect(service("GET", mount)).path("options"));
  }

  void install(String mount, ServiceZip zip, ServiceOptions options) {
    upload(Request.post("_api", "foxx").parameter("mount", mount), zip, options);
  }

  void upgrade(String mount, ServiceZip zip, ServiceOptions options) {
    upload(service("PATCH", mount).parameter("teardown", false), zip, options);
  }

  /** Puts a service in place of whatever is there or not, and runs no script of either. */
  void restore(String mount, ServiceZip zip, ServiceOptions options) {
    Request forced = service("PUT", mount).parameter("force", true);
    upload(forced.parameter("teardown", false).parameter("setup", false), zip, options);
  }

  void uninstall(String mount, boolean teardown) {
    database.administer(service("DELETE", mount).parameter("teardown", teardown));
  }

  void runSetup(String mount) {
    database.administer(Request.post("_api", "foxx", "scripts", "setup").parameter("mount", mount));
  }

  /** Sets these values, and gives the names of those that ArangoDB did not accept. */
  List<String> configure(String mount, ObjectNode values) {
    Request request = Request.patch("_api", "foxx", "configuration").parameter("mount", mount);
    JsonNode warnings = database.administer(request.body(values)).path("warnings");
    return Json.names(warnings).stream().filter(values::has).toList();
  }

  private static Request service(String method, String mount) {
    return Request.of(method, "_api", "foxx", "service").parameter("mount", mount);
  }

  /** Only a form carries files and options together, so that the setup script sees the options. */
  private void upload(Request request, ServiceZip zip, ServiceOptions options) {
    String boundary = Texts.randomId();
    String part = "--" + boundary + "\r\nContent-Disposition: form-data; name=\"%s\"";
    ByteArrayOutputStream form = new ByteArrayOutputStream();
    String field = part + "\r\n\r\n%s\r\n";
    String file = part + "; filename=\"service.zip\"\r\nContent-Type: application/zip\r\n\r\n";
    form.writeBytes(
        field.formatted("configuration", Json.text(options.configuration())).getBytes(UTF_8));
    form.writeBytes(
        field.formatted("dependencies", Json.text(options.dependencies())).getBytes(UTF_8));
    form.writeBytes(file.formatted("source").getBytes(UTF_8));
    form.writeBytes(zip.bytes());
    form.writeBytes(("\r\n--" + boundary + "--\r\n").getBytes(UTF_8));
    database.administer(
        request.body("multipart/form-data; boundary=" + boundary, form.toByteArray()));
  }
}
