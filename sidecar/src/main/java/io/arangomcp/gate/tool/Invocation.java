package io.arangomcp.gate.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A tool with its arguments as they were sent. */
public record Invocation(Tool<?> tool, ObjectNode arguments) {}
