package io.arangomcp.access.write;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Optional;

/**
 * A person's consent to one call.
 *
 * @param at no later than the moment that the person was shown; a later write voids a commit
 * @param binding that of the {@link Preview} which the person saw, if any; the write is then
 *     aborted unless it matches
 */
public record Consent(Instant at, Optional<JsonNode> binding) {}
