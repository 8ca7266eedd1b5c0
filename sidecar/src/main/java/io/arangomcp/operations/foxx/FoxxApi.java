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

  void requireAvailable() {
    whyUnavailable()
        .ifPresent(
            reason -> {
              throw Failure.ofTool(reason + ". Nothing was changed.");
            });
  }

  /** By mount, without ArangoDB's own. */
  public List<Mounted> all() {
    return database
        .inspect(Request.get("_api", "foxx"))
        .valueStream()
        .map(
            service ->
                new Mounted(
                    service.path("mount").asText(),
                    service.path("name").asText(""),
                    service.path("version").asText(""),
                    service.path("development").asBoolean()))
        .filter(service -> !service.mount().startsWith("/_"))
        .sorted(Comparator.comparing(Mounted::mount))
        .toList();
  }

  public Optional<Mounted> at(String mount) {
    return all().stream().filter(service -> service.mount().equals(mount)).findFirst();
  }

  ServiceZip download(String mount) {
    Request request = Request.post("_api", "foxx", "download").parameter("mount", mount).harmless();
    return ServiceZip.of(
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
    upload(
        service("PUT", mount)
            .parameter("force", true)
            .parameter("teardown", false)
            .parameter("setup", false),
        zip,
        options);
  }

  void uninstall(String mount, boolean teardown) {
    database.administer(service("DELETE", mount).parameter("teardown", teardown));
  }

  void runSetup(String mount) {
    database.administer(Request.post("_api", "foxx", "scripts", "setup").parameter("mount", mount));
  }

  /** Sets these values, and gives the names of those that ArangoDB did not accept. */
  List<String> configure(String mount, ObjectNode values) {
    JsonNode warnings =
        database
            .administer(
                Request.patch("_api", "foxx", "configuration")
                    .parameter("mount", mount)
                    .body(values))
            .path("warnings");
    return warnings.propertyStream().map(warning -> warning.getKey()).filter(values::has).toList();
  }

  private static Request service(String method, String mount) {
    return Request.of(method, "_api", "foxx", "service").parameter("mount", mount);
  }

  /** Only a form carries files and options together, so that the setup script sees the options. */
  private void upload(Request request, ServiceZip zip, ServiceOptions options) {
    String boundary = Texts.randomId();
    String part = "--" + boundary + "\r\nContent-Disposition: form-data; name=\"%s\"";
    ByteArrayOutputStream form = new ByteArrayOutputStream();
    form.writeBytes(
        (part.formatted("configuration")
                + "\r\n\r\n"
                + Json.text(options.configuration())
                + "\r\n"
                + part.formatted("dependencies")
                + "\r\n\r\n"
                + Json.text(options.dependencies())
                + "\r\n"
                + part.formatted("source")
                + "; filename=\"service.zip\"\r\nContent-Type: application/zip\r\n\r\n")
            .getBytes(UTF_8));
    form.writeBytes(zip.bytes());
    form.writeBytes(("\r\n--" + boundary + "--\r\n").getBytes(UTF_8));
    database.administer(
        request.body("multipart/form-data; boundary=" + boundary, form.toByteArray()));
  }
}
