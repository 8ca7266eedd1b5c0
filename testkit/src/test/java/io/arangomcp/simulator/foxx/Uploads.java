package io.arangomcp.simulator.foxx;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.arangomcp.testkit.ArangoHttp;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds service bundles and sends them as clients do. */
final class Uploads {
  static final String ROUTER =
      "const router = require('@arangodb/foxx/router')(); module.context.use(router);\n";

  private Uploads() {}

  /** Takes file names and contents in turn. */
  static byte[] zip(String... files) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      for (int i = 0; i < files.length; i += 2) {
        out.putNextEntry(new ZipEntry(files[i]));
        out.write(files[i + 1].getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static ArangoHttp.Reply install(ArangoHttp http, String mount, byte[] zip) {
    return http.header("content-type", "application/zip").post("/_api/foxx?mount=" + mount, zip);
  }

  /** Installs a service whose main file mounts a router and then runs the given code. */
  static void installRoutes(ArangoHttp http, String mount, String routes) {
    http.header("content-type", "application/javascript")
        .post("/_api/foxx?mount=" + mount, ROUTER + routes)
        .ok();
  }

  static ArangoHttp.Reply multipart(
      ArangoHttp http, String method, String path, byte[] zip, String configuration) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    body.writeBytes(
        ("--edge\r\nContent-Disposition: form-data; name=\"configuration\"\r\n\r\n"
                + configuration
                + "\r\n")
            .getBytes(UTF_8));
    body.writeBytes(
        "--edge\r\nContent-Disposition: form-data; name=\"source\"; filename=\"a.zip\"\r\n\r\n"
            .getBytes(UTF_8));
    body.writeBytes(zip);
    body.writeBytes("\r\n--edge--\r\n".getBytes(UTF_8));
    return http.header("content-type", "multipart/form-data; boundary=edge")
        .send(method, path, body.toByteArray());
  }
}
