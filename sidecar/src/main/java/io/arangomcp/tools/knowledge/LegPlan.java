package io.arangomcp.tools.knowledge;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A leg of a search, fitted to the indexes that there are.
 *
 * @param params as {@code retrieve.js} takes them
 * @param report what the caller is told of the choices made
 */
record LegPlan(ObjectNode params, ObjectNode report) {}
