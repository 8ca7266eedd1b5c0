package io.arangomcp.gate;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** A ready-made choice of tools. */
public enum Profile {
  READONLY,
  RAG,
  DEVELOPER,
  OPERATOR,
  ADMIN;

  /** The categories that may be added to any profile. */
  public static final Set<Category> TOOLSETS =
      Collections.unmodifiableSet(
          EnumSet.of(
              Category.GRAPH,
              Category.SEARCH,
              Category.KNOWLEDGE,
              Category.TEMPLATE,
              Category.FILES,
              Category.API));

  private static final Set<String> RAG_TOOLS =
      Set.of(
          "read-aql-query",
          "describe-schema",
          "list-databases",
          "read-document",
          "graph-neighbors");

  public boolean allows(Operation operation) {
    return switch (this) {
      case READONLY -> operation == Operation.READ;
      case RAG, DEVELOPER -> operation != Operation.ADMIN;
      case OPERATOR, ADMIN -> true;
    };
  }

  /** Whether the profile has this tool, given these toolsets and no denylist. */
  public boolean has(Tool<?> tool, Set<Category> toolsets) {
    Category category = tool.policy().category();
    return allows(tool.policy().operation())
        && (has(category)
            || toolsets.contains(category)
            || (this == RAG
                && category != Category.FILES
                && (RAG_TOOLS.contains(tool.name())
                    || tool.twins().stream().anyMatch(RAG_TOOLS::contains))));
  }

  private boolean has(Category category) {
    return switch (category) {
      case SERVER -> true;
      case AQL, CLUSTER, COLLECTION, DATABASE, DOCUMENT, INDEX, MANUAL -> this != RAG;
      case MEMORY, TRANSACTION, MAINTENANCE -> compareTo(DEVELOPER) >= 0;
      case BACKUP -> compareTo(OPERATOR) >= 0;
      case GRAPH, SEARCH, IDENTITY -> this == ADMIN;
      case KNOWLEDGE -> this == ADMIN || this == RAG;
      case TEMPLATE, FILES, API -> false;
    };
  }
}
