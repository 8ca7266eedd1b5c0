package io.arangomcp.gate;

/** A tool's effect, declared once. Visibility, annotations and limits derive from it. */
public record Policy(
    Category category, Operation operation, Risk risk, Scope scope, LimitClass limits) {}
