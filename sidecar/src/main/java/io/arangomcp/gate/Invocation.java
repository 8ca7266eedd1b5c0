package io.arangomcp.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A tool with its arguments as they were sent. */
public record Invocation(Tool<?> tool, ObjectNode arguments) {}
