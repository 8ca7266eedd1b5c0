package io.arangomcp.console;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Texts;
import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Markup that is safe to send.
 *
 * <p>Only a template is taken as markup, and templates are literals. Whatever fills one is text: it
 * is escaped for elements and quoted attributes alike, and characters that would hide or reorder
 * text are spelled out.
 */
final class Html {
  static final Html NONE = new Html("");

  private final String markup;

  private Html(String markup) {
    this.markup = markup;
  }

  /**
   * Fills each {@code {}} with text or markup, or with a stream, collection or optional of them.
   */
  static Html of(String template, Object... values) {
    String[] parts = template.split("\\{}", -1);
    if (parts.length != values.length + 1) {
      throw new IllegalArgumentException("The values do not fit the template " + template);
    }
    StringBuilder out = new StringBuilder(parts[0]);
    for (int i = 0; i < values.length; i++) {
      append(out, values[i]);
      out.append(parts[i + 1]);
    }
    return new Html(out.toString());
  }

  static Html when(boolean condition, String template, Object... values) {
    return condition ? of(template, values) : NONE;
  }

  private static void append(StringBuilder out, Object value) {
    switch (value) {
      case Html html -> out.append(html.markup);
      case Stream<?> items -> items.forEachOrdered(item -> append(out, item));
      case Collection<?> items -> append(out, items.stream());
      case Optional<?> item -> append(out, item.stream());
      case JsonNode json -> append(out, json.asText());
      default ->
          Arrays.stream(value.toString().replace("\r\n", "\n").splitWithDelimiters("[\n\t]+", -1))
              .map(piece -> piece.matches("[\n\t]+") ? piece : escape(Texts.visible(piece)))
              .forEach(out::append);
    }
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }

  @Override
  public String toString() {
    return markup;
  }
}
