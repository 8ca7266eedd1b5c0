package io.arangomcp.demo;

import io.arangomcp.simulator.Simulator;
import io.arangomcp.testkit.ArangoHttp;
import io.arangomcp.testkit.SampleData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Starts the simulator with its sample, installs the Foxx service, and shows the tour. */
public final class Demo {
  private static final String PASSWORD = "demo";

  private Demo() {}

  /** The arguments are the product's launcher, and perhaps {@code --serve}. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    List<String> options = List.of(arguments).subList(1, arguments.length);
    if (!List.of("--serve").containsAll(options)) {
      System.err.println("Usage: bin/demo [--serve]");
      System.exit(2);
    }
    Logger.getLogger("").setLevel(Level.WARNING);
    try (Simulator simulator = Simulator.builder().rootPassword(PASSWORD).start()) {
      SampleData.load(simulator.url(), "root", PASSWORD, SampleData.DATABASE);
      Launcher product =
          new Launcher(
              arguments[0],
              Map.of(
                  "ARANGO_URL",
                  simulator.url().toString(),
                  "ARANGO_DB",
                  SampleData.DATABASE,
                  "ARANGO_USERNAME",
                  "root",
                  "ARANGO_PASSWORD",
                  PASSWORD,
                  "MCP_STATE_DIR",
                  temporaryFolder().toString()));
      System.out.println(
          "A simulated ArangoDB at "
              + simulator.url()
              + " holds the services and incidents of an imaginary web shop.");
      product.run("foxx", "install");

      Exploring.show(product);
      GraphRag.show(
          product, ArangoHttp.of(simulator.url(), "root", PASSWORD).database(SampleData.DATABASE));
      SafeWriting.show(product);
      if (options.isEmpty()) {
        System.out.println(
            "\nThat is the tour. To try your own client on this data: bin/demo --serve");
      } else {
        System.out.println(
            "\nThe simulator stays up until Ctrl-C. Settings for Claude Desktop, Cursor or a project's .mcp.json:\n");
        System.out.println(product.clientSettings().toPrettyString());
        Thread.currentThread().join();
      }
    }
    System.exit(0);
  }

  /** Keeps the tour's changes out of the user's own journal. */
  private static Path temporaryFolder() throws IOException {
    Path folder = Files.createTempDirectory("arangodb-mcp-demo");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(folder)));
    return folder;
  }

  private static void remove(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
