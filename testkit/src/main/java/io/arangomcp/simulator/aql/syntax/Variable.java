package io.arangomcp.simulator.aql.syntax;

/**
 * A query variable. Ids rise in the order of declaration. {@code grouped} marks those that {@code
 * COLLECT ... INTO} gathers: the user's own, declared inside a loop.
 */
public record Variable(int id, String name, boolean grouped) {}
