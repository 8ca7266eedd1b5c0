package io.arangomcp.identity;

import io.arangomcp.config.IdentitySettings;
import io.arangomcp.config.Setting;
import io.arangomcp.config.Settings;
import io.arangomcp.config.SettingsException;
import java.net.InetAddress;
import java.net.URI;

/** Which URLs tokens and keys may travel by. */
public final class SecureUrls {
  private SecureUrls() {}

  static boolean isAcceptable(URI url, boolean allowLocalHttp) {
    if (url.getHost() == null || url.getRawFragment() != null || url.getRawUserInfo() != null) {
      return false;
    }
    return "https".equals(url.getScheme())
        || (allowLocalHttp && "http".equals(url.getScheme()) && isLocal(url.getHost()));
  }

  /** Decided from the text alone: no name is looked up. */
  private static boolean isLocal(String host) {
    try {
      InetAddress address = InetAddress.ofLiteral(host);
      boolean uniqueLocal =
          address.getAddress().length == 16 && (address.getAddress()[0] & 0xFE) == 0xFC;
      return address.isLoopbackAddress() || address.isSiteLocalAddress() || uniqueLocal;
    } catch (IllegalArgumentException isAName) {
      return host.matches("(?i)[^.:]+|.+\\.(test|local)");
    }
  }

  /**
   * @throws SettingsException if the setting is missing, or its URL is not acceptable
   */
  public static URI of(Settings settings, Setting<URI> setting) {
    URI url = settings.get(setting);
    if (!isAcceptable(url, settings.get(IdentitySettings.ALLOW_HTTP))) {
      throw new SettingsException(
          setting.name()
              + " must be https. MCP_OIDC_ALLOW_INSECURE_HTTP=true allows http on a local address only.");
    }
    return url;
  }
}
