package io.arangomcp.tools.manual;

import io.arangomcp.common.Json;
import io.arangomcp.common.Product;
import io.arangomcp.common.Texts;
import io.arangomcp.config.ConnectionSettings;
import io.arangomcp.config.PolicySettings;
import io.arangomcp.config.ServerSettings;
import io.arangomcp.config.Settings;
import io.arangomcp.gate.policy.Category;
import io.arangomcp.gate.policy.Reach;
import io.arangomcp.gate.tool.Resource;
import io.arangomcp.gate.tool.Tool;
import java.util.function.BooleanSupplier;

/** What this server says about itself. */
public final class ServerResources {
  public static final Resource PROFILE =
      Resource.json(
          "arangodb://profile",
          Tool.named("active-policy-profile", Tool.NoArguments.class)
              .purpose("The profile, toolsets and denylists in force, and the tools that you have.")
              .reads(Category.SERVER, Reach.SERVER)
              .runs((call, _) -> call.exposure().summary(call.caller())));

  private ServerResources() {}

  public static Resource status(Settings settings, String protocol, BooleanSupplier databaseReady) {
    return Resource.json(
        "arangodb://status",
        Tool.named("server-status", Tool.NoArguments.class)
            .purpose("This server's version and settings, and whether its database answers.")
            .reads(Category.SERVER, Reach.SERVER)
            .runs(
                (call, _) ->
                    Json.object(
                        "server", settings.get(ServerSettings.NAME),
                        "version", Product.VERSION,
                        "protocol", protocol,
                        "protocol_bridge_active",
                            settings.get(ServerSettings.PROTOCOL_MODE)
                                != ServerSettings.ProtocolMode.STRICT,
                        "result_contract",
                            Texts.lowerCase(settings.get(PolicySettings.RESULT_CONTRACT)),
                        "profile", call.exposure().summary(call.caller()).path("profile"),
                        "database", settings.get(ConnectionSettings.DATABASE),
                        "database_ready", databaseReady.getAsBoolean())));
  }
}
