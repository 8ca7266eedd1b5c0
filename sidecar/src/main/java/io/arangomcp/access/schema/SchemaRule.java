package io.arangomcp.access.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.NodePath;
import com.networknt.schema.regex.RegularExpression;
import io.arangomcp.common.Deadline;
import io.arangomcp.common.Failure;
import io.arangomcp.common.Json;
import io.arangomcp.common.Texts;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A collection's JSON Schema, read as ArangoDB reads it: as draft 4, and blind to the system
 * attributes.
 *
 * <p>ArangoDB says only that a document fails, so this says where. Whether it fails stays
 * ArangoDB's decision: the two can differ on the finer points of patterns and formats.
 */
public record SchemaRule(Schema schema) {
  public static final Set<String> SYSTEM_ATTRIBUTES = Set.of("_key", "_id", "_rev", "_from", "_to");
  private static final Set<String> ALTERNATIVES = Set.of("anyOf", "oneOf", "not");
  private static final Duration PATTERN_TIME = Duration.ofSeconds(5);

  /**
   * Reads a schema that is stored already. Its patterns are matched for a few seconds at most, in
   * all.
   *
   * @throws Failure if it cannot be read
   */
  public static SchemaRule of(JsonNode rule, Deadline deadline) {
    new References(rule).check();
    try {
      ObjectNode undeclared = Json.shallowCopy(rule).remove(List.of("$schema", "id"));
      Schema schema = registry(deadline.atMost(PATTERN_TIME)).getSchema(undeclared);
      schema.initializeValidators();
      return new SchemaRule(schema);
    } catch (SchemaException | PatternSyntaxException e) {
      throw refusal("cannot be read: " + Texts.abbreviate(String.valueOf(e.getMessage()), 200));
    }
  }

  /** Refuses a schema that ArangoDB would reject, or would enforce only in part. */
  public static void requireEnforceable(ObjectNode rule, Deadline deadline) {
    Keywords.check(rule);
    SchemaLocation draft4 = SchemaLocation.of(SpecificationVersion.DRAFT_4.getDialectId());
    List<Violation> faults = violations(registry(deadline).getSchema(draft4), rule);
    if (!faults.isEmpty()) {
      throw refusal("is not valid in draft 4, which ArangoDB uses: " + Violation.describe(faults));
    }
    of(rule, deadline);
  }

  public List<Violation> violations(ObjectNode document) {
    return violations(schema, withoutSystemAttributes(document));
  }

  public static ObjectNode withoutSystemAttributes(ObjectNode document) {
    return Json.shallowCopy(document).remove(SYSTEM_ATTRIBUTES);
  }

  static Failure refusal(String problem) {
    return Failure.ofTool("The schema " + problem).adding("Nothing was changed.");
  }

  private static List<Violation> violations(Schema schema, JsonNode value) {
    try {
      return schema.validate(value).stream().map(SchemaRule::violation).toList();
    } catch (StackOverflowError e) {
      // Java matches a repeated group by recursion, so a long text can exhaust the stack.
      throw Failure.ofTool("A text is too long to be matched against the schema's pattern.");
    }
  }

  private static Violation violation(com.networknt.schema.Error error) {
    return new Violation(
        field(error.getInstanceLocation(), error.getProperty()),
        error.getKeyword(),
        Texts.abbreviate(error.getMessage(), 200),
        Json.of(error.getInstanceNode()),
        ALTERNATIVES.stream().anyMatch(error.getEvaluationPath()::contains));
  }

  private static String field(NodePath location, @Nullable String property) {
    StringBuilder path = new StringBuilder();
    for (int i = 0; i < location.getNameCount(); i++) {
      Object step = location.getElement(i);
      path.append(step instanceof Integer ? "[" + step + "]" : "." + location.getName(i));
    }
    return (path + (property == null ? "" : "." + property)).replaceFirst("^\\.", "");
  }

  private static SchemaRegistry registry(Deadline deadline) {
    SchemaRegistryConfig config =
        SchemaRegistryConfig.builder()
            .locale(Locale.ENGLISH)
            .regularExpressionFactory(pattern -> stoppable(pattern, deadline))
            .build();
    return SchemaRegistry.withDefaultDialect(
        SpecificationVersion.DRAFT_4, registry -> registry.schemaRegistryConfig(config));
  }

  private static RegularExpression stoppable(String source, Deadline deadline) {
    Pattern pattern = Pattern.compile(source);
    return text -> pattern.matcher(new TimedText(text, deadline)).find();
  }

  /** Ends a match that backtracks without end, since a matcher cannot be interrupted. */
  private record TimedText(String text, Deadline deadline) implements CharSequence {
    @Override
    public char charAt(int index) {
      deadline.check();
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
