package io.arangomcp.arango;

import com.fasterxml.jackson.databind.JsonNode;
import io.arangomcp.common.Failure;
import io.arangomcp.common.FailureCode;
import io.arangomcp.common.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** ArangoDB's answer to one request. */
public final class Reply {
  private static final Pattern POSITION =
      Pattern.compile("at position (\\d{1,9}):(\\d{1,9})[^']*$");

  private final String database;
  private final int status;
  private final Map<String, String> headers;
  private final byte[] body;

  Reply(String database, int status, Map<String, String> headers, byte[] body) {
    this.database = database;
    this.status = status;
    this.headers = headers;
    this.body = body;
  }

  public Reply withBody(JsonNode json) {
    return new Reply(database, status, headers, Json.bytes(json));
  }

  public int status() {
    return status;
  }

  public Optional<String> header(String lowerCaseName) {
    return Optional.ofNullable(headers.get(lowerCaseName));
  }

  public byte[] bytes() {
    return body;
  }

  /** The body; a missing node if there is none. */
  public JsonNode json() {
    try {
      return Json.parse(body);
    } catch (UncheckedIOException e) {
      throw notJson(e);
    }
  }

  /** The body of a cursor reply, whose rows {@link Rows#of} gives. */
  JsonNode batch() {
    try {
      return Rows.readBatch(body);
    } catch (IOException e) {
      throw notJson(e);
    }
  }

  private Failure notJson(Exception cause) {
    String fault = " with something other than JSON. Check that the URL is ArangoDB's.";
    return new Failure(
        FailureCode.DATABASE_UNREACHABLE, "The server answered HTTP " + status + fault, cause);
  }

  /** This reply if it reports success; otherwise throws ArangoDB's error with its number. */
  public Reply orThrow() {
    if (status < 300) {
      return this;
    }
    throw failure();
  }

  public boolean lacksDatabase() {
    return status == 404 && failure().errorNumber() == ErrorNumbers.DATABASE_NOT_FOUND;
  }

  Failure failure() {
    JsonNode error = json();
    int number = error.path("errorNum").asInt(status);
    String message = error.path("errorMessage").asText("ArangoDB answered HTTP " + status);
    // ArangoDB does not say which. A request to _system, which always exists, is about another.
    if (number == ErrorNumbers.DATABASE_NOT_FOUND && !database.equals("_system")) {
      String name = Json.quote(database);
      message = "There is no database " + name + "; list-databases names those there are.";
    }
    Failure failure = Failure.ofArango(number, status, message);
    Matcher position = POSITION.matcher(message);
    if (position.find()) {
      int line = Integer.parseInt(position.group(1));
      int column = Integer.parseInt(position.group(2));
      failure.with("position", Json.object("line", line, "column", column));
    }
    return failure;
  }
}
