package io.arangomcp.console;

import static java.lang.Math.round;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Texts;
import io.arangomcp.console.SchemaLayout.Box;
import io.arangomcp.console.SchemaLayout.Link;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Collections as SVG: a box for each, a pill for each edge collection, and arrows that pass through
 * the pill from where its edges start to where they end. What has no link stands in rows below.
 */
final class SchemaDrawing {
  private static final int MOST_DRAWN = 80;
  private static final int LONGEST_NAME = 24;
  private static final int ROW_WIDTH = 860;
  private static final int ROW_HEIGHT = 72;
  private static final int MARGIN = 20;

  private SchemaDrawing() {}

  /**
   * @param collections as {@code describe-schema} lists them
   */
  static Html of(List<JsonNode> collections) {
    Set<String> linkedNames = new LinkedHashSet<>();
    for (JsonNode collection : collections) {
      for (JsonNode link : collection.path("links")) {
        linkedNames.addAll(
            List.of(name(collection), link.path("from").asText(), link.path("to").asText()));
      }
    }
    List<JsonNode> drawn = new ArrayList<>();
    linkedNames.stream()
        .flatMap(name -> collections.stream().filter(each -> name(each).equals(name)))
        .limit(MOST_DRAWN)
        .forEach(drawn::add);
    List<Link> links = links(drawn);
    List<Box> boxes =
        new ArrayList<>(SchemaLayout.of(drawn.stream().map(SchemaDrawing::box).toList(), links));
    List<JsonNode> loose =
        collections.stream()
            .filter(each -> !linkedNames.contains(name(each)))
            .limit(MOST_DRAWN - drawn.size())
            .toList();
    boxes.addAll(inRows(loose, boxes.isEmpty() ? 0 : bottom(boxes) + 2 * MARGIN));
    drawn.addAll(loose);
    double right = boxes.stream().mapToDouble(box -> box.x() + box.width() / 2).max().orElse(0);
    long width = round(right) + 2 * MARGIN;
    return Html.of(
        """
        <div class="drawing"><svg role="img" aria-label="Collections and their links; the table below lists them" width="{}" viewBox="{} {} {} {}">
        <marker id="tip" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L10 5L0 10z"/></marker>
        {}{}</svg></div>{}""",
        width,
        -MARGIN,
        -MARGIN,
        width,
        round(bottom(boxes)) + 2 * MARGIN,
        links.stream().map(link -> arrow(link, links, boxes)),
        IntStream.range(0, drawn.size()).mapToObj(i -> node(drawn.get(i), boxes.get(i))),
        Html.when(
            drawn.size() < collections.size(),
            "<p class=\"muted\">{} of {} collections are drawn.</p>",
            drawn.size(),
            collections.size()));
  }

  private static String name(JsonNode collection) {
    return collection.path("name").asText();
  }

  private static boolean isEdge(JsonNode collection) {
    return collection.path("type").asText().equals("edge");
  }

  private static String label(JsonNode collection) {
    return Texts.abbreviate(name(collection), LONGEST_NAME);
  }

  private static List<Link> links(List<JsonNode> drawn) {
    List<String> names = drawn.stream().map(SchemaDrawing::name).toList();
    Set<Link> links = new LinkedHashSet<>();
    for (int edges = 0; edges < drawn.size(); edges++) {
      for (JsonNode link : drawn.get(edges).path("links")) {
        links.add(new Link(names.indexOf(link.path("from").asText()), edges));
        links.add(new Link(edges, names.indexOf(link.path("to").asText())));
      }
    }
    links.removeIf(link -> link.from() < 0 || link.to() < 0 || link.from() == link.to());
    return List.copyOf(links);
  }

  /** Labels are monospaced, and the scripts of East Asia take two columns. */
  private static Box box(JsonNode collection) {
    int columns = label(collection).codePoints().map(point -> point < 0x2E80 ? 1 : 2).sum();
    return isEdge(collection)
        ? new Box(0, 0, columns * 7.3 + 26, 26)
        : new Box(0, 0, Math.max(columns * 8.5 + 30, 132), 54);
  }

  private static double bottom(List<Box> boxes) {
    return boxes.stream().mapToDouble(box -> box.y() + box.height() / 2).max().orElse(0);
  }

  private static List<Box> inRows(List<JsonNode> collections, double top) {
    List<Box> boxes = new ArrayList<>();
    double x = 0;
    double y = top + ROW_HEIGHT / 2.0;
    for (JsonNode collection : collections) {
      Box box = box(collection);
      if (x + box.width() > ROW_WIDTH) {
        x = 0;
        y += ROW_HEIGHT;
      }
      boxes.add(box.at(x + box.width() / 2, y));
      x += box.width() + MARGIN;
    }
    return boxes;
  }

  private static Html node(JsonNode collection, Box box) {
    boolean edge = isEdge(collection);
    String count = Widgets.counted(collection.path("count").asLong(), edge ? "edge" : "document");
    return Html.of(
        "<g class=\"{}\" transform=\"translate({})\"><title>{}: {}</title><rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"{}\"/><text y=\"{}\">{}</text>{}</g>",
        edge ? "edges" : "documents",
        centre(box),
        name(collection),
        count,
        round(-box.width() / 2),
        round(-box.height() / 2),
        round(box.width()),
        round(box.height()),
        edge ? 13 : 9,
        edge ? 4 : -3,
        label(collection),
        Html.when(!edge, "<text class=\"count\" y=\"15\">{}</text>", count));
  }

  /** Two arrows between the same boxes each bow to their own side. */
  private static Html arrow(Link link, List<Link> links, List<Box> boxes) {
    Box from = boxes.get(link.from());
    Box to = boxes.get(link.to());
    boolean bowed = links.contains(new Link(link.to(), link.from()));
    double dx = to.x() - from.x();
    double dy = to.y() - from.y();
    double bow = bowed ? 26 / Math.hypot(dx, dy) : 0;
    double x = from.x() + dx / 2 - dy * bow;
    double y = from.y() + dy / 2 + dx * bow;
    Box start = bowed ? border(from, x, y) : border(from, to.x(), to.y());
    Box end = bowed ? border(to, x, y) : border(to, from.x(), from.y());
    double bend = bow / 3;
    Box via = to.at((start.x() + end.x()) / 2 - dy * bend, (start.y() + end.y()) / 2 + dx * bend);
    String curve = "M" + centre(start) + "Q" + centre(via) + " " + centre(end);
    return Html.of("<path class=\"link\" marker-end=\"url(#tip)\" d=\"{}\"/>", curve);
  }

  private static String centre(Box box) {
    return round(box.x()) + " " + round(box.y());
  }

  /** The box, moved to just outside where a line from its centre to that point leaves it. */
  private static Box border(Box box, double x, double y) {
    double dx = x - box.x();
    double dy = y - box.y();
    double share =
        Math.min((box.width() / 2 + 2) / Math.abs(dx), (box.height() / 2 + 2) / Math.abs(dy));
    return box.at(box.x() + dx * share, box.y() + dy * share);
  }
}
