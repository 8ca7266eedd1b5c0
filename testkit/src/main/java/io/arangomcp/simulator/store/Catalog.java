package io.arangomcp.simulator.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.arangomcp.simulator.ErrorCode;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/**
 * A database at one moment. It is immutable, so holding one is holding a snapshot. Collections,
 * views and analyzers are keyed by name, contents by collection id.
 */
record Catalog(
    PMap<String, StoredCollection> collections,
    PMap<String, ObjectNode> views,
    PMap<String, ObjectNode> analyzers,
    PMap<Long, Contents> contents) {
  static final Catalog EMPTY =
      new Catalog(TreePMap.empty(), TreePMap.empty(), TreePMap.empty(), TreePMap.empty());

  Contents contentsOf(long collectionId) {
    return contents.getOrDefault(collectionId, Contents.EMPTY);
  }

  Catalog with(StoredCollection collection) {
    return new Catalog(collections.plus(collection.name(), collection), views, analyzers, contents)
        .with(collection.id(), contentsOf(collection.id()));
  }

  Catalog with(long collectionId, Contents changed) {
    return new Catalog(collections, views, analyzers, contents.plus(collectionId, changed));
  }

  Catalog without(StoredCollection collection) {
    return new Catalog(
        collections.minus(collection.name()), views, analyzers, contents.minus(collection.id()));
  }

  Catalog withViews(PMap<String, ObjectNode> changed) {
    return new Catalog(collections, changed, analyzers, contents);
  }

  Catalog withAnalyzers(PMap<String, ObjectNode> changed) {
    return new Catalog(collections, views, changed, contents);
  }

  void requireUnused(String name) {
    if (collections.containsKey(name) || views.containsKey(name)) {
      throw ErrorCode.DUPLICATE_NAME.error();
    }
  }
}
