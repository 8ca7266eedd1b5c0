package io.arangomcp.testkit;

import java.util.List;

/** The kinds of server that the suite runs against, as {@code -Darangodb.flavour} names them. */
enum Flavour {
  V3_12("3.12"),
  V3_12_WITHOUT_FOXX("3.12-no-foxx"),
  V4("4"),
  CLUSTER("cluster");

  private final String label;

  Flavour(String label) {
    this.label = label;
  }

  static Flavour named(String label) {
    for (Flavour flavour : values()) {
      if (flavour.label.equals(label)) {
        return flavour;
      }
    }
    throw new IllegalArgumentException(
        "arangodb.flavour must be one of " + List.of(values()) + ", not '" + label + "'");
  }

  int majorVersion() {
    return this == V4 ? 4 : 3;
  }

  boolean hasFoxx() {
    return this == V3_12 || this == CLUSTER;
  }

  @Override
  public String toString() {
    return label;
  }
}
