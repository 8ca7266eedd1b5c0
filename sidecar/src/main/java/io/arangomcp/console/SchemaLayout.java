package io.arangomcp.console;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Places boxes so that their distances follow the number of links between them (stress
 * majorisation), and then parts those that overlap. The same input always gives the same picture.
 */
final class SchemaLayout {
  private static final int ATTEMPTS = 12;
  private static final int ROUNDS = 150;
  private static final double LINK_WIDTH = 190;
  private static final double LINK_HEIGHT = 100;
  private static final int GAP = 16;

  record Link(int from, int to) {}

  record Box(double x, double y, double width, double height) {
    boolean overlaps(Box other) {
      return Math.abs(x - other.x) < (width + other.width) / 2 + GAP
          && Math.abs(y - other.y) < (height + other.height) / 2 + GAP;
    }

    Box at(double centreX, double centreY) {
      return new Box(centreX, centreY, width, height);
    }
  }

  private final int count;
  private final double[][] steps;

  private SchemaLayout(int count, List<Link> links) {
    this.count = count;
    this.steps = stepsBetween(count, links);
  }

  /** The boxes in their order, with none left of or above the origin. */
  static List<Box> of(List<Box> boxes, List<Link> links) {
    SchemaLayout placement = new SchemaLayout(boxes.size(), links);
    double[][] points =
        IntStream.range(0, ATTEMPTS)
            .mapToObj(placement::settled)
            .min(Comparator.comparingDouble(placement::stress))
            .orElseThrow();
    Box[] placed = new Box[boxes.size()];
    Arrays.setAll(
        placed, i -> boxes.get(i).at(points[i][0] * LINK_WIDTH, points[i][1] * LINK_HEIGHT));
    part(placed);
    double left = Arrays.stream(placed).mapToDouble(b -> b.x - b.width / 2).min().orElse(0);
    double top = Arrays.stream(placed).mapToDouble(b -> b.y - b.height / 2).min().orElse(0);
    return Arrays.stream(placed).map(box -> box.at(box.x - left, box.y - top)).toList();
  }

  private static double[][] stepsBetween(int count, List<Link> links) {
    double[][] steps = new double[count][count];
    for (int i = 0; i < count; i++) {
      Arrays.fill(steps[i], Double.POSITIVE_INFINITY);
      steps[i][i] = 0;
    }
    for (Link link : links) {
      steps[link.from][link.to] = 1;
      steps[link.to][link.from] = 1;
    }
    for (int via = 0; via < count; via++) {
      for (double[] from : steps) {
        for (int to = 0; to < count; to++) {
          from[to] = Math.min(from[to], from[via] + steps[via][to]);
        }
      }
    }
    // Islands keep about a radius of the whole picture apart.
    double apart = Math.max(2, Math.sqrt(count));
    for (double[] from : steps) {
      Arrays.setAll(from, to -> Double.isInfinite(from[to]) ? apart : from[to]);
    }
    return steps;
  }

  private double[][] settled(int seed) {
    Random random = new Random(seed);
    double[][] points = new double[count][];
    // A flat start tends to end lying down, which suits a page.
    Arrays.setAll(points, _ -> new double[] {random.nextGaussian() * 2, random.nextGaussian()});
    for (int round = 0; round < ROUNDS && count > 1; round++) {
      for (int i = 0; i < count; i++) {
        points[i] = bestPlace(points, i);
      }
    }
    return points;
  }

  /** The weighted mean of where each other point would like this one to be. */
  private double[] bestPlace(double[][] points, int moved) {
    double[] sum = new double[2];
    double weights = 0;
    for (int other = 0; other < count; other++) {
      if (other != moved) {
        double wanted = steps[moved][other];
        double stretch = wanted / Math.max(distance(points[moved], points[other]), 1e-6);
        double weight = 1 / (wanted * wanted);
        for (int axis = 0; axis < 2; axis++) {
          double offset = points[moved][axis] - points[other][axis];
          sum[axis] += weight * (points[other][axis] + stretch * offset);
        }
        weights += weight;
      }
    }
    return new double[] {sum[0] / weights, sum[1] / weights};
  }

  private double stress(double[][] points) {
    double stress = 0;
    for (int i = 0; i < count; i++) {
      for (int j = 0; j < i; j++) {
        stress += Math.pow(distance(points[i], points[j]) / steps[i][j] - 1, 2);
      }
    }
    return stress;
  }

  private static double distance(double[] a, double[] b) {
    return Math.sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]));
  }

  /** From the top down, each box sinks until it is clear of those before it. */
  private static void part(Box[] boxes) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, boxes.length).boxed().toList());
    order.sort(Comparator.comparingDouble(i -> boxes[i].y));
    for (int rank = 1; rank < order.size(); rank++) {
      int sinking = order.get(rank);
      List<Integer> above = order.subList(0, rank);
      while (above.stream().anyMatch(i -> boxes[i].overlaps(boxes[sinking]))) {
        boxes[sinking] = boxes[sinking].at(boxes[sinking].x, boxes[sinking].y + 4);
      }
    }
  }
}
