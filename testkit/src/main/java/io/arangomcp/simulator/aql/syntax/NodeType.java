package io.arangomcp.simulator.aql.syntax;

/** The kinds of syntax node, with ArangoDB's names and numbers for them. */
public enum NodeType {
  ROOT(0, "root"),
  FOR(1, "for"),
  LET(2, "let"),
  FILTER(3, "filter"),
  RETURN(4, "return"),
  REMOVE(5, "remove"),
  INSERT(6, "insert"),
  UPDATE(7, "update"),
  REPLACE(8, "replace"),
  COLLECT(9, "collect"),
  SORT(10, "sort"),
  SORT_ELEMENT(11, "sort element"),
  LIMIT(12, "limit"),
  VARIABLE(13, "variable"),
  ASSIGN(14, "assign"),
  UNARY_PLUS(15, "unary plus"),
  UNARY_MINUS(16, "unary minus"),
  NOT(17, "unary not"),
  AND(18, "logical and"),
  OR(19, "logical or"),
  PLUS(20, "plus"),
  MINUS(21, "minus"),
  TIMES(22, "times"),
  DIVISION(23, "division"),
  MODULUS(24, "modulus"),
  EQUAL(25, "compare =="),
  UNEQUAL(26, "compare !="),
  LESS(27, "compare <"),
  AT_MOST(28, "compare <="),
  GREATER(29, "compare >"),
  AT_LEAST(30, "compare >="),
  IN(31, "compare in"),
  NOT_IN(32, "compare not in"),
  TERNARY(33, "ternary"),
  SUBQUERY(34, "subquery"),
  ATTRIBUTE(35, "attribute access"),
  BOUND_ATTRIBUTE(36, "bound attribute access"),
  INDEXED(37, "indexed access"),
  EXPANSION(38, "expansion"),
  ITERATOR(39, "iterator"),
  VALUE(40, "value"),
  ARRAY(41, "array"),
  OBJECT(42, "object"),
  OBJECT_ELEMENT(43, "object element"),
  COLLECTION(44, "collection"),
  REFERENCE(45, "reference"),
  PARAMETER(46, "parameter"),
  CALL(47, "function call"),
  USER_CALL(48, "user function call"),
  RANGE(49, "range"),
  NOTHING(50, "no-op"),
  CALCULATED_ELEMENT(53, "calculated object element"),
  UPSERT(54, "upsert"),
  EXAMPLE(55, "example"),
  PASSTHRU(56, "passthru"),
  ARRAY_LIMIT(57, "array limit"),
  DISTINCT(58, "distinct"),
  TRAVERSAL(59, "traversal"),
  COLLECTION_LIST(60, "collection list"),
  DIRECTION(61, "direction"),
  ALL_OF(62, "n-ary and"),
  ANY_OF(63, "n-ary or"),
  AGGREGATIONS(64, "aggregations array"),
  /** Stands for eight types: the node's name is that of the comparison made on each element. */
  ARRAY_COMPARISON(65, "array"),
  QUANTIFIER(73, "quantifier"),
  WITH(74, "with collections"),
  SHORTEST_PATH(75, "shortest path"),
  ENUMERATE_PATHS(76, "enumerate paths"),
  VIEW(77, "view"),
  SOURCE_PARAMETER(78, "datasource parameter"),
  FOR_VIEW(79, "view enumeration"),
  WINDOW(80, "window"),
  ARRAY_FILTER(81, "array filter"),
  /** No recording shows how 4.x names this node, so it is evaluated but never printed. */
  SPREAD(-1, "spread");

  private final int number;
  private final String label;

  NodeType(int number, String label) {
    this.number = number;
    this.label = label;
  }

  int number() {
    return number;
  }

  String label() {
    return label;
  }

  public boolean isComparison() {
    return number >= EQUAL.number && number <= NOT_IN.number;
  }

  public boolean isWrite() {
    return this == INSERT || this == UPDATE || this == REPLACE || this == REMOVE || this == UPSERT;
  }

  public boolean isGraphLoop() {
    return this == TRAVERSAL || this == SHORTEST_PATH || this == ENUMERATE_PATHS;
  }

  public boolean isLoop() {
    return this == FOR || this == FOR_VIEW || isGraphLoop();
  }

  /** The comparison that means the same with its operands swapped. */
  public NodeType mirrored() {
    return switch (this) {
      case LESS -> GREATER;
      case AT_MOST -> AT_LEAST;
      case GREATER -> LESS;
      case AT_LEAST -> AT_MOST;
      default -> this;
    };
  }
}
