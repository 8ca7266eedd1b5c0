package io.arangomcp.console;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Small pieces that several pages use. */
final class Widgets {
  private Widgets() {}

  /**
   * @param tone good, warn, bad or plain
   */
  static Html badge(String tone, String text) {
    return Html.of("<span class=\"badge {}\">{}</span>", tone, text);
  }

  static Html notice(String tone, String text) {
    return Html.of("<p class=\"notice {}\" role=\"status\">{}</p>", tone, text);
  }

  static Html empty(String title, String text) {
    return Html.of("<section class=\"card empty\"><h2>{}</h2><p>{}</p></section>", title, text);
  }

  static Html hidden(String name, String value) {
    return Html.of("<input type=\"hidden\" name=\"{}\" value=\"{}\">", name, value);
  }

  static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static String counted(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  static String span(Duration span) {
    if (span.toMinutes() == 0) {
      return counted(span.toSeconds(), "second");
    }
    return span.toHours() < 2
        ? counted(span.toMinutes(), "minute")
        : counted(span.toHours(), "hour");
  }

  /** Such as "4 minutes ago" or "in 2 hours". */
  static Html time(Instant moment, Instant now) {
    Duration distance = Duration.between(moment, now).abs();
    String past = distance.toSeconds() == 0 ? "just now" : span(distance) + " ago";
    Instant exact = moment.truncatedTo(ChronoUnit.SECONDS);
    String words = moment.isAfter(now) ? "in " + span(distance) : past;
    return Html.of("<time datetime=\"{}\" title=\"{}\">{}</time>", exact, exact, words);
  }
}
