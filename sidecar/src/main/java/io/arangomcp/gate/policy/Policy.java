package io.arangomcp.gate.policy;

/** A tool's effect, declared once. Visibility, annotations and limits derive from it. */
public record Policy(Category category, Effect effect, Risk risk, Reach reach, LimitClass limits) {}
