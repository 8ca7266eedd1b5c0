package io.arangomcp.access.channel;

import io.arangomcp.access.rules.CollectionName;

/** A collection that exists and that the caller may use, so never a system collection. */
public record UserCollection(CollectionName name, String id, boolean holdsEdges) {}
