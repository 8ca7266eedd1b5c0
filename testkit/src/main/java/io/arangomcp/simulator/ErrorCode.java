package io.arangomcp.simulator;

/** The ArangoDB errors that the simulator raises, in the order of their numbers. */
public enum ErrorCode {
  FAILED(1, 500, "failed"),
  INTERNAL(4, 500, "internal error"),
  NOT_IMPLEMENTED(9, 501, "not implemented"),
  BAD_PARAMETER(10, 400, "bad parameter"),
  FORBIDDEN(11, 403, "forbidden"),
  FILE_NOT_FOUND(14, 404, "file not found"),
  TYPE_ERROR(17, 400, "type error"),
  LOCK_TIMEOUT(18, 409, "lock timeout"),
  REQUEST_CANCELED(21, 410, "canceled request"),
  LOCKED(28, 409, "locked"),
  RESOURCE_LIMIT(32, 400, "resource limit exceeded"),
  HTTP_BAD_PARAMETER(400, 400, "bad parameter"),
  HTTP_UNAUTHORIZED(401, 401, "unauthorized"),
  HTTP_FORBIDDEN(403, 403, "forbidden"),
  HTTP_NOT_FOUND(404, 404, "not found"),
  HTTP_METHOD_NOT_ALLOWED(405, 405, "method not supported"),
  HTTP_SERVICE_UNAVAILABLE(503, 503, "service unavailable"),
  HTTP_CORRUPTED_JSON(600, 400, "invalid JSON object"),
  READ_ONLY(1004, 403, "read only"),
  CONFLICT(1200, 409, "conflict"),
  DOCUMENT_NOT_FOUND(1202, 404, "document not found"),
  DATA_SOURCE_NOT_FOUND(1203, 404, "collection or view not found"),
  DOCUMENT_HANDLE_BAD(1205, 400, "illegal document identifier"),
  DUPLICATE_NAME(1207, 409, "duplicate name"),
  ILLEGAL_NAME(1208, 400, "illegal name"),
  UNIQUE_CONSTRAINT_VIOLATED(1210, 409, "unique constraint violated"),
  INDEX_NOT_FOUND(1212, 404, "index not found"),
  COLLECTION_TYPE_INVALID(1218, 400, "collection type invalid"),
  ATTRIBUTE_PARSER_FAILED(1220, 400, "parsing attribute name definition failed"),
  DOCUMENT_KEY_BAD(1221, 400, "illegal document key"),
  DOCUMENT_KEY_UNEXPECTED(1222, 400, "unexpected document key"),
  DOCUMENT_KEY_MISSING(1226, 400, "missing document key"),
  DOCUMENT_TYPE_INVALID(1227, 400, "invalid document type"),
  DATABASE_NOT_FOUND(1228, 404, "database not found"),
  DATABASE_NAME_INVALID(1229, 400, "database name invalid"),
  USE_SYSTEM_DATABASE(1230, 403, "operation only allowed in system database"),
  INVALID_KEY_GENERATOR(1232, 400, "invalid key generator"),
  INVALID_EDGE_ATTRIBUTE(
      1233,
      400,
      "expecting both `_from` and `_to` attributes to be defined in the edge document and have the format `<collectionName>/<vertexKey>`"),
  CLUSTER_MUST_NOT_SPECIFY_KEY(1466, 400, "must not specify _key for this collection"),
  CLUSTER_MUST_NOT_CHANGE_SHARDING_ATTRIBUTES(
      1469, 400, "must not change the value of a shard key attribute"),
  CLUSTER_UNSUPPORTED(1470, 501, "unsupported operation or parameter for clusters"),
  CLUSTER_ONLY_ON_COORDINATOR(
      1471, 501, "this operation is only valid on a coordinator in a cluster"),
  CLUSTER_INSUFFICIENT_DBSERVERS(
      1487,
      400,
      "the number of current DB-Servers is lower than the requested replicationFactor/writeConcern"),
  QUERY_KILLED(1500, 410, "query killed"),
  QUERY_PARSE(1501, 400, "%s"),
  QUERY_EMPTY(1502, 400, "query is empty"),
  QUERY_NUMBER_OUT_OF_RANGE(1504, 400, "number out of range"),
  QUERY_VARIABLE_NAME_INVALID(1510, 400, "variable name '%s' has an invalid format"),
  QUERY_VARIABLE_REDECLARED(1511, 400, "variable '%s' is assigned multiple times"),
  QUERY_VARIABLE_NAME_UNKNOWN(1512, 400, "unknown variable '%s'"),
  QUERY_TOO_MUCH_NESTING(1524, 400, "too much nesting or too many objects"),
  QUERY_INVALID_OPTIONS_ATTRIBUTE(1539, 400, "unknown/invalid OPTIONS attribute used"),
  QUERY_FUNCTION_NAME_UNKNOWN(1540, 400, "usage of unknown function '%s()'"),
  QUERY_FUNCTION_ARGUMENT_NUMBER_MISMATCH(
      1541,
      400,
      "invalid number of arguments for function '%s()', expected number of arguments: minimum: %d, maximum: %d"),
  QUERY_FUNCTION_ARGUMENT_TYPE_MISMATCH(
      1542, 400, "invalid argument type in call to function '%s()'"),
  QUERY_INVALID_REGEX(1543, 400, "invalid regex value"),
  QUERY_BIND_PARAMETERS_INVALID(1550, 400, "invalid structure of bind parameters"),
  QUERY_BIND_PARAMETER_MISSING(1551, 400, "no value specified for declared bind parameter '%s'"),
  QUERY_BIND_PARAMETER_UNDECLARED(1552, 400, "bind parameter '%s' was not declared in the query"),
  QUERY_BIND_PARAMETER_TYPE(1553, 400, "bind parameter '%s' has an invalid value or type"),
  QUERY_VECTOR_SEARCH_NOT_APPLIED(1554, 400, "failed vector search"),
  QUERY_VECTOR_INDEX_NOT_READY(1555, 400, "vector index not ready"),
  QUERY_INVALID_ARITHMETIC_VALUE(1561, 400, "invalid arithmetic value"),
  QUERY_DIVISION_BY_ZERO(1562, 400, "division by zero"),
  QUERY_ARRAY_EXPECTED(1563, 400, "array expected"),
  QUERY_COLLECTION_USED_IN_EXPRESSION(1568, 400, "collection '%s' used as expression operand"),
  QUERY_FAIL_CALLED(1569, 400, "FAIL(%s) called"),
  QUERY_INVALID_DATE_VALUE(1572, 400, "invalid date value"),
  QUERY_INVALID_AGGREGATE_EXPRESSION(1574, 400, "invalid aggregate expression"),
  QUERY_COMPILE_TIME_OPTIONS(1575, 400, "query options must be readable at query compile time"),
  QUERY_FORCED_INDEX_HINT_UNUSABLE(1577, 400, "could not use forced index hint"),
  QUERY_DISALLOWED_DYNAMIC_CALL(1578, 400, "disallowed dynamic call to '%s'"),
  QUERY_ACCESS_AFTER_MODIFICATION(1579, 400, "access after data-modification by %s"),
  QUERY_FUNCTION_NOT_FOUND(1582, 404, "user function '%s()' not found"),
  QUERY_NOT_FOUND(1591, 404, "query ID not found"),
  QUERY_USER_ASSERT(1593, 400, "%s"),
  QUERY_USER_WARN(1594, 400, "%s"),
  QUERY_WINDOW_AFTER_MODIFICATION(1595, 400, "window operation after data-modification"),
  CURSOR_NOT_FOUND(1600, 404, "cursor not found"),
  CURSOR_BUSY(1601, 409, "cursor is busy"),
  VALIDATION_FAILED(1620, 400, "schema validation failed"),
  VALIDATION_BAD_PARAMETER(1621, 400, "invalid schema validation parameter"),
  TRANSACTION_NESTED(1651, 400, "nested transactions detected"),
  TRANSACTION_UNREGISTERED_COLLECTION(1652, 400, "unregistered collection used in transaction"),
  TRANSACTION_DISALLOWED_OPERATION(1653, 400, "disallowed operation inside transaction"),
  TRANSACTION_ABORTED(1654, 410, "transaction aborted"),
  TRANSACTION_NOT_FOUND(1655, 404, "transaction not found"),
  USER_INVALID_NAME(1700, 400, "invalid user name"),
  USER_DUPLICATE(1702, 409, "duplicate user"),
  USER_NOT_FOUND(1703, 404, "user not found"),
  TASK_NOT_FOUND(1852, 404, "task not found"),
  GRAPH_COLLECTION_MULTI_USE(1920, 400, "multi use of edge collection in edge def"),
  GRAPH_COLLECTION_USE_IN_MULTI_GRAPHS(1921, 400, "edge collection already used in edge def"),
  GRAPH_CREATE_MISSING_NAME(1922, 400, "missing graph name"),
  GRAPH_CREATE_MALFORMED_EDGE_DEFINITION(1923, 400, "malformed edge definition"),
  GRAPH_NOT_FOUND(1924, 404, "graph '%s' not found"),
  GRAPH_DUPLICATE(1925, 409, "graph already exists"),
  GRAPH_VERTEX_COL_DOES_NOT_EXIST(
      1926, 404, "vertex collection does not exist or is not part of the graph"),
  GRAPH_WRONG_COLLECTION_TYPE_VERTEX(1927, 400, "collection not a vertex collection"),
  GRAPH_NOT_IN_ORPHAN_COLLECTION(1928, 400, "collection is not in list of orphan collections"),
  GRAPH_COLLECTION_USED_IN_EDGE_DEF(1929, 400, "collection already used in edge def"),
  GRAPH_EDGE_COLLECTION_NOT_USED(1930, 404, "edge collection not used in graph"),
  GRAPH_INVALID_PARAMETER(1936, 400, "Invalid parameter type."),
  GRAPH_COLLECTION_USED_IN_ORPHANS(1938, 400, "collection used in orphans"),
  GRAPH_MUST_NOT_DROP_COLLECTION(1942, 409, "must not drop collection while part of graph"),
  GRAPH_EDGE_DEFINITION_IS_DOCUMENT(
      1944, 400, "edge definition collection is a document collection"),
  GRAPH_REFERENCED_VERTEX_COLLECTION_NOT_PART_OF_THE_GRAPH(
      1947, 400, "referenced vertex collection is not part of the graph"),
  GRAPH_NEGATIVE_EDGE_WEIGHT(1948, 400, "negative edge weight found"),
  NO_SUCH_HOT_BACKUP(7007, 404, "no such hot backup set can be found"),
  MALFORMED_MANIFEST_FILE(3000, 400, "failed to parse manifest file"),
  INVALID_SERVICE_MANIFEST(3001, 400, "manifest file is invalid"),
  INVALID_MOUNTPOINT(3007, 400, "invalid mountpath"),
  SERVICE_NOT_FOUND(3009, 400, "service not found"),
  SERVICE_MOUNTPOINT_CONFLICT(3011, 409, "service already exists"),
  SERVICE_MANIFEST_NOT_FOUND(3012, 400, "missing manifest file"),
  SERVICE_OPTIONS_MALFORMED(3013, 400, "failed to parse service options"),
  SERVICE_SOURCE_ERROR(3015, 400, "error resolving source"),
  SERVICE_UNKNOWN_SCRIPT(3016, 400, "unknown script"),
  SERVICE_API_DISABLED(3099, 403, "service api disabled"),
  MODULE_SYNTAX_ERROR(3101, 400, "syntax error in module"),
  MODULE_FAILURE(3103, 400, "failed to invoke module");

  private final int number;
  private final int status;
  private final String template;

  ErrorCode(int number, int status, String template) {
    this.number = number;
    this.status = status;
    this.template = template;
  }

  public int number() {
    return number;
  }

  /** The HTTP status that ArangoDB usually sends with this error. */
  public int status() {
    return status;
  }

  /** ArangoDB's message, with its placeholders filled in. */
  public String message(Object... arguments) {
    return arguments.length == 0 ? template : template.formatted(arguments);
  }

  /** The error with its standard message. */
  public SimulatedError error(Object... arguments) {
    return withMessage(message(arguments));
  }

  /** The error with its standard message, a colon and a detail. */
  public SimulatedError withDetail(String detail) {
    return withMessage(template + ": " + detail);
  }

  /** The error with a message in place of the standard one. */
  public SimulatedError withMessage(String message) {
    return new SimulatedError(status, number, message);
  }
}
