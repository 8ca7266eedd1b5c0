package io.arangomcp.config;

import java.net.URI;

/** Where text is turned into vectors. */
public final class EmbeddingSettings {
  static final SettingGroup ALL = new SettingGroup("Embeddings");

  public static final Setting<String> API_KEY =
      ALL.secret(
          "OPENAI_API_KEY",
          EmbeddingSettings::key,
          "The key of the embeddings endpoint. With neither this nor OPENAI_BASE_URL, no text is sent anywhere.");
  public static final Setting<URI> BASE_URL =
      ALL.add("OPENAI_BASE_URL", null, Parsers::url)
          .help(
              "Any endpoint with OpenAI's embeddings API, such as http://localhost:11434/v1; /embeddings is added. With only a key set, it is https://api.openai.com/v1.");
  public static final Setting<String> MODEL =
      ALL.add("EMBEDDING_MODEL", "text-embedding-3-small", Parsers::text)
          .help("The model to ask for when a call names none.");

  private EmbeddingSettings() {}

  /** The HTTP client would refuse any other key, in a message that repeats it. */
  private static String key(String text) {
    if (!text.strip().matches("\\p{Graph}+")) {
      throw new IllegalArgumentException("one word of printable ASCII");
    }
    return text.strip();
  }
}
