package io.arangomcp.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.common.Json;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import io.arangomcp.gate.approval.ConfirmationTokens;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Mints a confirmation token. It needs the secret, and no database. */
@Command(
    name = "confirm",
    description = "Print a token that confirms one call. Needs MCP_CONFIRMATION_SECRET.")
final class ConfirmCommand implements Callable<Integer> {
  private static final int BAD_USAGE = 2;

  @Option(
      names = "--actor",
      required = true,
      description = "Who will make the call; local-stdio on stdio.")
  private String actor = "";

  @Option(names = "--action", required = true, description = "The tool's name.")
  private String action = "";

  @Option(
      names = "--arguments-json",
      required = true,
      paramLabel = "JSON",
      description = "The call's arguments, exactly; - reads them from standard input.")
  private String argumentsJson = "";

  @Option(
      names = "--ttl-seconds",
      paramLabel = "N",
      description = "How long the token lasts, from 1 to 300; 120 if omitted.")
  private int lifeSeconds = 120;

  private final Environment environment;
  private final Supplier<Settings> settings;

  ConfirmCommand(Environment environment, Supplier<Settings> settings) {
    this.environment = environment;
    this.settings = settings;
  }

  @Override
  public Integer call() throws IOException {
    if (lifeSeconds < 1 || lifeSeconds > ConfirmationTokens.LONGEST_LIFE_SECONDS) {
      throw new SettingsException(
          "--ttl-seconds must be from 1 to " + ConfirmationTokens.LONGEST_LIFE_SECONDS + ".",
          BAD_USAGE);
    }
    String secret =
        settings
            .get()
            .find(PolicySettings.CONFIRMATION_SECRET)
            .orElseThrow(
                () ->
                    new SettingsException(
                        "MCP_CONFIRMATION_SECRET is not set. It must be the one that the server has.",
                        BAD_USAGE));
    environment
        .out()
        .println(
            new ConfirmationTokens(secret)
                .mint(actor, action, arguments(), environment.clock().instant(), lifeSeconds));
    return 0;
  }

  private ObjectNode arguments() throws IOException {
    try {
      JsonNode parsed =
          argumentsJson.equals("-")
              ? Json.parseInput(environment.in().readAllBytes())
              : Json.parseInput(argumentsJson);
      if (parsed instanceof ObjectNode object) {
        return object;
      }
      throw new SettingsException("--arguments-json must be a JSON object.", BAD_USAGE);
    } catch (JsonProcessingException e) {
      throw new SettingsException("--arguments-json is not JSON: " + Json.complaint(e), BAD_USAGE);
    }
  }
}
